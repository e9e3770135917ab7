#include "core/symbols/symbol_lists.h"

#include "core/symbols/symbol_files.h"

#include <QRegularExpression>
#include <QTextStream>

namespace stallview::symbols {
namespace {

constexpr qint64 largestSymbolList = 256 << 20;
constexpr std::uint64_t smallestPage = 4096;

/// Calls `visit(match)` for each line of that form.
template <class Visit>
std::optional<Error> forEachListLine(const QString& path, const QRegularExpression& form, Visit visit)
{
    QFile file;
    if (std::optional<Error> error = openSymbolFile(path, file))
        return error;
    if (file.size() > largestSymbolList)
        return Error{"is larger than 256 MiB"};
    QTextStream text(&file);
    for (QString line; text.readLineInto(&line);) {
        if (const QRegularExpressionMatch match = form.match(line); match.hasMatch())
            visit(match);
    }
    return std::nullopt;
}

std::uint64_t hexIn(const QRegularExpressionMatch& match, int group)
{
    return match.capturedView(group).toULongLong(nullptr, 16);
}

struct ListedSymbol {
    Symbol symbol;
    bool isFunction = false;
    /// The kernel module, if any.
    QString module;
};

/// What follows the last function of a kernel module is not listed, so only the rest of its page is certain.
std::uint64_t sizeOf(const ListedSymbol& listed, const ListedSymbol* next)
{
    constexpr std::uint64_t largestFunction = 1 << 20;
    const std::uint64_t restOfPage = smallestPage - listed.symbol.begin % smallestPage;
    const std::uint64_t room = next ? next->symbol.begin - listed.symbol.begin : restOfPage;
    return next && next->module == listed.module && room <= largestFunction ? room : std::min(room, restOfPage);
}

} // namespace

Result<SymbolTable> readSymbolList(const QString& path)
{
    static const QRegularExpression form(R"(^([[:xdigit:]]{8,16}) ([a-zA-Z]) ([^\t]+?)(?:\s+\[(\w+)\])?\s*$)");
    static const QRegularExpression endOfCode("^_e(init)?text$");
    std::vector<ListedSymbol> all;
    const auto add = [&](const QRegularExpressionMatch& line) {
        const QChar type = line.capturedView(2).front();
        const QString name = line.captured(3);
        all.push_back({{hexIn(line, 1), 0, name.toStdString(), type.isUpper(), line.captured(4).startsWith("lttng")},
                       QStringView(u"tTwW").contains(type) && !name.contains(endOfCode),
                       line.captured(4)});
    };
    if (const std::optional<Error> error = forEachListLine(path, form, add))
        return *error;
    const auto addressOf = [](const ListedSymbol& listed) { return listed.symbol.begin; };
    std::ranges::sort(all, {}, addressOf);
    if (all.empty())
        return Error{"lists no symbols"};
    if (all.back().symbol.begin == 0)
        return Error{"has only zeros for addresses, as when it was not copied by root"};

    std::vector<Symbol> functions;
    for (ListedSymbol& listed : all) {
        const auto next = std::ranges::upper_bound(all, listed.symbol.begin, {}, addressOf);
        listed.symbol.size = sizeOf(listed, next == all.end() ? nullptr : &*next);
        if (listed.isFunction)
            functions.push_back(std::move(listed.symbol));
    }
    return SymbolTable(std::move(functions));
}

Result<ProcessMaps> readProcessMaps(const QString& path)
{
    static const QRegularExpression form(
        R"(^([[:xdigit:]]+)-([[:xdigit:]]+) ..([x-]). ([[:xdigit:]]+) \S+ (\d+) +(\S.*?)(?: \(deleted\))?\s*$)");
    ProcessMaps maps;
    const auto add = [&](const QRegularExpressionMatch& line) {
        const CodeAddress begin = hexIn(line, 1);
        const CodeAddress end = hexIn(line, 2);
        const QString file = line.captured(6);
        // Without randomisation the stack ends at, or a page below, a round address. 32 bits leave too little choice.
        if (file == "[stack]")
            maps.isRandomised = end >> 32U != 0 && (end + smallestPage) % (16 << 20) > smallestPage;
        // A module's first mappings can all begin in the first page of its file.
        const bool goesOn = !maps.modules.empty() && maps.modules.back().path == file;
        if (!goesOn && hexIn(line, 4) != 0)
            return;
        if (!goesOn)
            maps.modules.push_back({.path = file, .base = begin, .inode = line.capturedView(5).toULongLong()});
        LoadedModule& module = maps.modules.back();
        module.size = end - module.base;
        if (line.capturedView(3) == u"x")
            module.executablePages.push_back({begin - module.base, module.size});
    };
    if (const std::optional<Error> error = forEachListLine(path, form, add))
        return *error;
    std::erase_if(maps.modules, [](const LoadedModule& module) { return module.executablePages.empty(); });
    if (maps.modules.empty())
        return Error{"is not a copy of /proc/PID/maps"};
    return maps;
}

} // namespace stallview::symbols
