#include "core/jvm/logs/logged_settings.h"

#include "core/jvm/logs/log_text.h"

#include <QRegularExpression>

namespace stallview::jvm {

void readLoggedSetting(std::string_view message, JvmSettings& settings)
{
    static constexpr std::pair<std::string_view, const char*> flags[]{
        {"Max Capacity: ", "MaxHeapSize"},           {"Initial Capacity: ", "InitialHeapSize"},
        {"Min Capacity: ", "MinHeapSize"},           {"Soft Max Capacity: ", "SoftMaxHeapSize"},
        {"Parallel Workers: ", "ParallelGCThreads"}, {"Concurrent Workers: ", "ConcGCThreads"},
        {"Pre-touch: ", "AlwaysPreTouch"},           {"NUMA Support: ", "UseNUMA"},
        {"Compressed Oops: ", "UseCompressedOops"}};
    takeText(message, "Heap ");
    for (const auto& [label, name] : flags) {
        if (!takeText(message, label))
            continue;
        if (message.starts_with("Enabled") || message.starts_with("Disabled"))
            settings.byName[name] = {message.starts_with("Enabled")};
        else if (const auto number = label.ends_with("Workers: ") ? takeInteger(message) : takeSize(message).get())
            settings.byName[name] = {*number};
        return;
    }
}

JvmSettings settingsOfFlagLine(std::string_view line)
{
    static const QRegularExpression flag(R"( -XX:([+-]?)([A-Za-z]\w{0,99})(?:=(\S*))?(?=\s|$))");
    // A path or a command may look like a number.
    static const QRegularExpression takesText(R"(^On[A-Z]|(?:Path|File|Dir|Directory|Command|Name|Options|At)$)");
    static const QRegularExpression number(R"(^-?\d+(?:\.\d+)?$)");
    JvmSettings settings{JvmSettings::Extent::Changed, {}};
    const QString text = bytesAsText(line);
    QString lastWithText;
    for (const QRegularExpressionMatch& match : flag.globalMatch(text)) {
        const QString name = match.captured(2);
        const QString value = match.captured(3);
        // The JVM sorts the flags and quotes nothing, so one that is out of order is part of a command.
        if (name < lastWithText)
            continue;
        bool isWhole = false;
        const std::int64_t whole = value.toLongLong(&isWhole);
        if (match.capturedLength(1) > 0)
            settings.byName.try_emplace(name, JvmSetting{match.capturedView(1) == u"+"});
        else if (name.contains(takesText) || !value.contains(number))
            lastWithText = name;
        else
            settings.byName.try_emplace(name, isWhole ? JvmSetting{whole} : JvmSetting{value.toDouble()});
    }
    return settings;
}

} // namespace stallview::jvm
