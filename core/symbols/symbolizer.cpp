#include "core/symbols/symbolizer.h"

#include "core/model/recordable.h"
#include "core/model/text.h"
#include "core/symbols/demangle.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <sys/stat.h>

namespace stallview::symbols {
namespace {

using SearchScope = SymbolSearch::Scope;

constexpr std::size_t mostSymbolWarnings = 20;
constexpr std::size_t longestFunctionName = 4096;
constexpr auto systemDebugFolder = "/usr/lib/debug";
constexpr auto symbolsRemedy = "Put the traced binary or its debug file beside the trace, or pass --symbols FOLDER.";
constexpr auto kallsymsRemedy = "Copy /proc/kallsyms as root, after recording and before a reboot.";

constexpr std::array<std::uint64_t, 3> usualPageSizes{4096, 16384, 65536};

ModulePart pagesOf(ModulePart part, std::uint64_t page)
{
    return {part.begin / page * page, (part.end + page - 1) / page * page};
}

/// Whether mapping the file would give these pages.
bool hasSameCodePages(const ElfFile& file, const LoadedModule& module)
{
    return std::ranges::any_of(usualPageSizes, [&](std::uint64_t page) {
        std::vector<ModulePart> pages = file.executableSegments;
        for (ModulePart& part : pages)
            part = pagesOf(part, page);
        return pages == module.executablePages;
    });
}

/// How far from the file's base a mapping of its code begins. Without a build id to vouch for the file, the mapping
/// must be exactly that of a segment, or the loader's first of the whole file.
std::optional<std::uint64_t> startOfMapping(const ElfFile& file, const LoadedModule& module, std::uint64_t fileOffset)
{
    for (std::size_t i = 0; i < file.executableSegments.size(); ++i) {
        const ModulePart segment = file.executableSegments[i];
        const std::optional<std::uint64_t> offset = file.segmentOffsets[i];
        for (const std::uint64_t page : usualPageSizes) {
            const ModulePart pages = pagesOf(segment, page);
            if (module.size == pages.end - pages.begin && (!offset || *offset / page * page == fileOffset))
                return pages.begin;
            if (fileOffset == 0 && pages.begin == 0 && module.size == pagesOf({0, file.size}, page).end)
                return 0;
        }
        if (offset && !module.buildId.isEmpty() && fileOffset < *offset + segment.end - segment.begin &&
            *offset < fileOffset + module.size)
            return segment.begin + fileOffset - *offset;
    }
    return std::nullopt;
}

/// Why the file is not the one that was loaded, or nothing if it is.
std::optional<QString> mismatchOf(const ElfFile& file, const LoadedModule& module)
{
    if (!module.buildId.isEmpty() && file.buildId != module.buildId) {
        return QStringLiteral("is not the build that was traced (its build id is %1, not %2)")
            .arg(file.buildId.isEmpty() ? "missing" : file.buildId.left(64), module.buildId.left(64));
    }
    if (module.fileOffset
            ? startOfMapping(file, module, *module.fileOffset).has_value()
            : !module.buildId.isEmpty() || (module.inode ? hasSameCodePages(file, module) : file.size == module.size))
        return std::nullopt;
    return "is not the build that was traced (its size in memory differs)";
}

bool hasInode(const QString& path, std::uint64_t inode)
{
    struct stat status = {};
    return stat(QFile::encodeName(path).constData(), &status) == 0 && status.st_ino == inode;
}

} // namespace

std::string hexAddress(CodeAddress address)
{
    return "0x" + QByteArray::number(qulonglong{address}, 16).toStdString();
}

CodePlace Symbolizer::inProcess(const LoadedModule* module, CodeAddress address, AddressRole role)
{
    const CodeAddress instruction = role == AddressRole::Return ? address - 1 : address;
    const auto lookUp = [&](const SymbolTable& table, CodeAddress base) {
        const Symbol* symbol = table.holding(instruction - base);
        // On Arm the lowest bit marks Thumb code.
        return symbol && (role != AddressRole::Entry || address - base - symbol->begin <= 1) ? symbol : nullptr;
    };
    const ModuleFunctions* const functions = module ? &functionsOf(*module) : nullptr;
    if (const Symbol* symbol = module ? lookUp(functions->table, module->base - functions->start) : nullptr)
        return placeOf(*symbol, module->base - functions->start);
    // Nothing ties a list to a process, so only the exact start of a function is taken for a match.
    if (role == AddressRole::Entry && (!module || functions->table.empty())) {
        if (const Symbol* symbol = lookUp(listIn(m_listedFunctions, {"*.nm", "*mapping*.txt"}).table, 0))
            return placeOf(*symbol, 0);
    }
    m_lacksModules |= !module;
    return {module ? module->fileName().toStdString() + '+' +
                         hexAddress(address - module->base + module->fileOffset.value_or(0))
                   : hexAddress(address)};
}

CodePlace Symbolizer::inKernel(CodeAddress address, AddressRole role)
{
    const Symbol* symbol = kernelSymbols().table.holding(role == AddressRole::Return ? address - 1 : address);
    return symbol ? placeOf(*symbol, 0) : CodePlace{hexAddress(address)};
}

void Symbolizer::checkKernelSymbols(const std::vector<CodeAddress>& switchStack)
{
    const SymbolList& kernel = kernelSymbols();
    const auto isScheduler = [&](CodeAddress address) {
        const Symbol* symbol = kernel.table.holding(address - 1);
        return symbol && (symbol->name.starts_with("__schedule") || symbol->name == "schedule");
    };
    if (!kernel.table.empty() && std::ranges::none_of(switchStack, isScheduler))
        giveUpKernelSymbols();
}

void Symbolizer::checkKernelStart(CodeAddress start)
{
    const SymbolTable& table = kernelSymbols().table;
    if (const Symbol* first = table.holding(start); !table.empty() && (!first || first->begin != start))
        giveUpKernelSymbols();
}

void Symbolizer::giveUpKernelSymbols()
{
    const SymbolList& kernel = kernelSymbols();
    warn(kernel.path, "does not fit the trace's stacks, as when it is from another boot", kallsymsRemedy);
    m_demangled.clear();
    m_kernel = SymbolList{kernel.path};
}

CodePlace Symbolizer::placeOf(const Symbol& symbol, CodeAddress base)
{
    const auto [entry, isNew] = m_demangled.try_emplace(&symbol);
    if (isNew)
        entry->second = demangled(symbol.name).substr(0, longestFunctionName);
    return {entry->second, {base + symbol.begin, symbol.size}, symbol.isTracer};
}

QStringList Symbolizer::find(SearchScope scope, const QStringList& names)
{
    QStringList paths;
    for (const QString& name : names) {
        for (const QString& folder : scope == SearchScope::Path ? QStringList(QString()) : m_traceFolders)
            paths += m_files.find(scope, name, folder);
    }
    paths.removeDuplicates();
    return paths;
}

QStringList Symbolizer::binariesFor(const LoadedModule& module)
{
    QStringList paths = find(SearchScope::Anywhere, {module.fileName()});
    if (!module.path.startsWith('/'))
        return paths;
    // Two builds of a system library often fill the same pages, so without a build id it must be the very file.
    for (const QString& recorded : find(SearchScope::Path, {module.path})) {
        if (!paths.contains(recorded) && (!module.inode || hasInode(recorded, *module.inode)))
            paths << recorded;
    }
    return paths;
}

/// The places that GDB's manual gives, under "Debugging Information in Separate Files".
QStringList Symbolizer::debugFilesFor(const LoadedModule& module, const QString& debugLink)
{
    const QString name = debugLink.isEmpty() ? module.fileName() + ".debug" : debugLink.section('/', -1);
    const QString folder = module.path.section('/', 0, -2);
    QStringList names{name};
    QStringList paths;
    if (!module.buildId.isEmpty()) {
        names << module.buildId.mid(2) + ".debug";
        paths << QString(systemDebugFolder) + "/.build-id/" + module.buildId.left(2) + '/' + names.back();
        if (module.path.startsWith('/'))
            paths << folder + '/' + name << folder + "/.debug/" + name << systemDebugFolder + folder + '/' + name;
    }
    return find(SearchScope::Anywhere, names) + find(SearchScope::Path, paths);
}

const Symbolizer::ModuleFunctions& Symbolizer::functionsOf(const LoadedModule& module)
{
    const auto [entry, isNew] = m_functions.try_emplace({module.path, module.buildId, module.size, module.fileOffset});
    // Such as "[vdso]", which has no file.
    if (isNew && !module.path.startsWith('[') && !module.fileName().isEmpty())
        entry->second = searchFunctions(module);
    return entry->second;
}

Symbolizer::ModuleFunctions Symbolizer::searchFunctions(LoadedModule module)
{
    std::optional<ElfFile> best;
    std::uint64_t start = 0;
    std::vector<std::pair<QString, QString>> faults;
    const auto hasAll = [&] { return best && best->hasAllSymbols; };
    const auto tryEach = [&](const QStringList& paths) {
        for (qsizetype i = 0; i < paths.size() && !hasAll(); ++i) {
            Result<ElfFile> file = readElfFile(paths[i]);
            if (const std::optional<QString> fault = file ? mismatchOf(*file, module) : file.error().message) {
                faults.emplace_back(paths[i], *fault);
            } else if (!best || file->hasAllSymbols) {
                if (module.fileOffset)
                    start = startOfMapping(*file, module, *module.fileOffset).value_or(0);
                // A debug file has the same addresses, but cannot tell where a part of a segment lies.
                if (!file->buildId.isEmpty())
                    module.fileOffset.reset();
                module.buildId = file->buildId;
                best = std::move(*file);
            }
        }
    };
    tryEach(binariesFor(module));
    if (!hasAll())
        tryEach(debugFilesFor(module, best ? best->debugLink : QString()));

    for (std::size_t i = 0; i < faults.size() && !hasAll(); ++i)
        warn(faults[i].first, faults[i].second, symbolsRemedy);
    if (!hasAll() && faults.empty() && !m_modulesNotFound.contains(module.fileName()))
        m_modulesNotFound << module.fileName();
    return {best ? std::move(best->functions) : SymbolTable(), start};
}

const Symbolizer::SymbolList& Symbolizer::listIn(std::optional<SymbolList>& list, const QStringList& patterns)
{
    if (list)
        return *list;
    list.emplace();
    for (const QString& path : find(SearchScope::Beside, patterns)) {
        Result<SymbolTable> table = readSymbolList(path);
        list->path = path;
        if (table)
            return list.emplace(SymbolList{path, std::move(*table)});
        warn(path, table.error().message);
    }
    return *list;
}

const Symbolizer::SymbolList& Symbolizer::kernelSymbols()
{
    return listIn(m_kernel, {"kallsyms", "kallsyms.txt"});
}

const std::vector<Symbolizer::KnownMaps>& Symbolizer::knownMaps()
{
    if (m_maps)
        return *m_maps;
    m_maps.emplace();
    static const QRegularExpression number(R"(\d+)");
    for (const QString& path : find(SearchScope::Beside, {"maps", "maps.txt", "maps[.-][0-9]*", "[0-9]*.maps"})) {
        const int pid = number.match(QFileInfo(path).fileName()).captured().toInt();
        if (Result<ProcessMaps> maps = readProcessMaps(path))
            m_maps->push_back({pid > 0 ? static_cast<Tid>(pid) : Tid::Unknown, std::move(*maps)});
        else
            warn(path, maps.error().message);
    }
    return *m_maps;
}

void Symbolizer::warn(const QString& path, const QString& fault, const QString& remedy)
{
    if (m_warnings.size() < mostSymbolWarnings)
        m_warnings.push_back(
            {Diagnostic::Kind::Skipped, printable(path) + ": " + fault + ", so no names are taken from it.", remedy});
}

std::vector<Diagnostic> Symbolizer::diagnostics(bool isPerf) const
{
    std::vector<Diagnostic> all = m_warnings;
    const auto advise = [&](const QString& message, const QString& remedy) {
        all.push_back({Diagnostic::Kind::NotRecorded, message, remedy});
    };
    for (const QString& folder : m_files.unfinishedFolders())
        all.push_back({Diagnostic::Kind::Skipped, folder + ": has too many files to search all of them for symbols.",
                       "Pass --symbols with a smaller folder."});
    if (constexpr qsizetype listed = 5; !m_modulesNotFound.isEmpty())
        advise("No full symbols were found for " + printable(m_modulesNotFound.mid(0, listed).join(", ")) +
                   (m_modulesNotFound.size() > listed ? " and others" : "") + ", so some code is shown by its offset.",
               symbolsRemedy);
    if (m_lacksModules)
        advise("The recording does not say what was loaded at some addresses, so they have no names.",
               isPerf ? QString()
                      : howToRecord({Recordable::Libraries}) + ", or copy /proc/PID/maps beside the trace as maps.PID");
    if (m_kernel && m_kernel->path.isEmpty())
        advise("There is no kallsyms beside the trace, so kernel code is shown by its address.", kallsymsRemedy);
    return all;
}

} // namespace stallview::symbols
