#include "tests/core/babeltrace_comparison.h"

#include "core/model/text_scanning.h"
#include "tests/support/event_helpers.h"
#include "tests/support/test_data.h"

#include <QProcess>
#include <QStandardPaths>

#include <set>

namespace stallview::test {
namespace {

std::string_view takeUntil(std::string_view& text, const char* enders)
{
    const std::string_view taken = text.substr(0, text.find_first_of(enders));
    text.remove_prefix(taken.size());
    return taken;
}

/// Walks through what the babeltrace2 program printed, and through our text and JSON in step with it.
class PrintedFields {
public:
    PrintedFields(std::string_view& printed, std::set<std::string>& earlier) : m_printed(printed), m_earlier(earlier) {}

    /// Whether the next scopes that were printed hold just these members.
    bool match(int scopes, std::string_view text, std::string_view json)
    {
        m_text = text;
        m_json = json;
        bool isEqual = expect("", "{");
        for (bool isFirst = true; isEqual && scopes-- > 0; takeText(m_printed, ", "))
            isEqual = members(isFirst);
        return isEqual && m_text.empty() && m_json == "}";
    }

private:
    bool expect(std::string_view text, std::string_view json)
    {
        return takeText(m_text, text) && takeText(m_json, json);
    }

    bool members(bool& isFirst)
    {
        if (!takeText(m_printed, "{ "))
            return false;
        while (!takeText(m_printed, "}")) {
            const std::string name(takeUntil(m_printed, " "));
            if (!(std::exchange(isFirst, false) || expect(", ", ",")) || !takeText(m_printed, " = ") ||
                !expect(name + '=', '"' + name + "\":") || !value())
                return false;
            takeText(m_printed, ",");
            takeText(m_printed, " ");
        }
        return true;
    }

    bool value()
    {
        if (m_printed.starts_with('"'))
            return string();
        if (takeText(m_printed, "[ "))
            return elements();
        if (takeText(m_printed, "( "))
            return enumeration();
        if (!m_printed.starts_with("{ "))
            return number();
        // A variant is its option in braces, without a name.
        const char first = m_printed[2];
        if (first != '}' && first != '_' && !std::isalpha(first))
            return takeText(m_printed, "{ ") && value() && takeText(m_printed, " }");
        bool isFirst = true;
        return expect("{", "{") && members(isFirst) && expect("}", "}");
    }

    bool elements()
    {
        bool isEqual = expect("[", "[");
        for (int i = 0; isEqual && !takeText(m_printed, "]"); ++i) {
            isEqual = (i == 0 || expect(", ", ",")) && takeText(m_printed, '[' + std::to_string(i) + "] = ") && value();
            takeText(m_printed, ",");
            takeText(m_printed, " ");
        }
        return isEqual && expect("]", "]");
    }

    bool enumeration()
    {
        const std::string_view labels = m_printed.substr(0, m_printed.find(" : container = "));
        m_printed.remove_prefix(labels.size());
        if (!takeText(m_printed, " : container = ") || !number() || !takeText(m_printed, " )"))
            return false;
        // Several labels are a set, which babeltrace2 2.1 prints in braces and in another order.
        const auto setOf = [](std::string_view text, const char* separator) {
            QStringList names =
                QString::fromStdString(std::string(text)).remove('"').remove("{ ").remove(" }").split(separator);
            names.sort();
            return names;
        };
        return labels == "<unknown>" ||
               (takeText(m_text, " (") && setOf(takeUntil(m_text, ")"), " | ") == setOf(labels, ", ") &&
                takeText(m_text, ")"));
    }

    bool string()
    {
        std::string bytes;
        for (m_printed.remove_prefix(1); !m_printed.empty() && m_printed[0] != '"'; m_printed.remove_prefix(1)) {
            constexpr std::string_view letters = "abefnrtv";
            const bool isEscape = takeText(m_printed, "\\");
            if (isEscape && takeText(m_printed, "x")) {
                bytes += char(std::stoi(std::string(m_printed.substr(0, 2)), nullptr, 16));
                m_printed.remove_prefix(1);
            } else if (const std::size_t at = letters.find(m_printed[0]); isEscape && at != letters.npos) {
                bytes += "\a\b\x1b\f\n\r\t\v"[at];
            } else {
                bytes += m_printed[0];
            }
        }
        std::size_t end = 1;
        while (end < m_json.size() && m_json[end] != '"')
            end += m_json[end] == '\\' ? 2 : 1;
        const std::string ours(m_json.substr(0, end + 1));
        // In place of an empty string, babeltrace2 2.0 prints what an earlier event had in that field.
        if (ours.size() == 2 && m_earlier.contains(bytes))
            bytes.clear();
        m_earlier.insert(bytes);
        return takeText(m_printed, "\"") && expect(ours, ours) &&
               QJsonDocument::fromJson(QByteArray::fromStdString('[' + ours + ']'))[0] == QString::fromStdString(bytes);
    }

    bool number()
    {
        const QByteArray printed = QByteArray::fromStdString(std::string(takeUntil(m_printed, ", "))).toLower();
        if (!takeText(m_text, printed.toStdString()))
            return false;
        const std::string_view ours = takeUntil(m_json, ",]}");
        if (printed.size() == 1 || !printed.startsWith('0') || printed.contains('.'))
            return ours == printed.toStdString();
        // In other bases a negative number is printed as its bits.
        const quint64 bits = printed.toULongLong(nullptr, 0);
        const qint64 extended = qint64(bits << std::countl_zero(bits | 1)) >> std::countl_zero(bits | 1);
        return ours == std::to_string(bits) || (std::bit_width(bits) % 8 == 0 && ours == std::to_string(extended));
    }

    std::string_view& m_printed;
    std::set<std::string>& m_earlier;
    std::string_view m_text;
    std::string_view m_json;
};

/// `line` is what follows the time and the host.
bool printsAlike(std::string_view line, const EventRecord& text, const EventRecord& json,
                 std::set<std::string>& earlierStrings)
{
    if (!takeText(line, text.name.toStdString() + ": ") ||
        !takeText(line, "{ cpu_id = " + std::to_string(text.cpuNumber.value_or(-1)) + " }"))
        return false;
    takeText(line, ", ");
    // Either context may be missing, and so may the payload.
    for (const int contexts : {0, 1, 2}) {
        std::string_view rest = line;
        PrintedFields fields(rest, earlierStrings);
        if (fields.match(contexts, text.context, json.context) &&
            fields.match(rest.empty() ? 0 : 1, text.fields, json.fields) && rest.empty())
            return true;
    }
    return false;
}

} // namespace

void compareWithBabeltrace(const QString& folder)
{
    if (QStandardPaths::findExecutable("babeltrace2").isEmpty())
        QSKIP("The babeltrace2 program is not installed");
    const TracePtr trace = test::load({folder});
    constexpr std::size_t mostPages = 40;
    TimeRange range = wholeOf(*trace);
    if (trace->eventTimes.size() > mostPages)
        range.end = trace->eventTimes[mostPages];
    const load::EventReader reader = readerOf(trace);
    const std::vector<EventRecord> texts = eventsOf(reader, {range, {}, FieldStyle::Text});
    const std::vector<EventRecord> jsons = eventsOf(reader, {range, {}, FieldStyle::Json});
    QCOMPARE(texts.size(), jsons.size());
    QVERIFY(!texts.empty());

    QProcess program;
    program.setStandardErrorFile(QProcess::nullDevice());
    program.start("babeltrace2", {"--clock-seconds", "--no-delta", "--color=never", "--fields=loglevel", folder});
    std::vector<bool> isMatched(texts.size());
    std::set<std::string> earlierStrings;
    while (program.canReadLine() || program.waitForReadyRead()) {
        if (!program.canReadLine())
            continue;
        const QByteArray line = program.readLine().trimmed();
        const Time time = timeFromNs(line.mid(1, line.indexOf(']') - 1).replace('.', "").toLongLong());
        if (time >= range.end)
            break;
        const std::string_view whole(line.constData(), line.size());
        const std::string_view rest = whole.substr(whole.rfind(' ', whole.find(": {")) + 1);
        // The order among equal times is not defined.
        auto i = std::size_t(std::ranges::lower_bound(texts, time, {}, &EventRecord::time) - texts.begin());
        const std::string ours = i < texts.size() ? jsons[i].context + jsons[i].fields + '\n' + texts[i].fields : "";
        while (i < texts.size() && texts[i].time == time &&
               (isMatched[i] || !printsAlike(rest, texts[i], jsons[i], earlierStrings)))
            ++i;
        QVERIFY2(i < texts.size() && texts[i].time == time, line + "\nours: " + ours.c_str());
        isMatched[i] = true;
    }
    program.kill();
    program.waitForFinished();
    QCOMPARE(std::ranges::count(isMatched, false), 0);
}

} // namespace stallview::test
