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

/// Whether mapping the file would give these pages, at any of the usual page sizes.
bool hasSameCodePages(const ElfFile& file, const LoadedModule& module)
{
    return std::ranges::any_of(std::array{4096U, 16384U, 65536U}, [&](std::uint64_t page) {
        std::vector<ModulePart> pages = file.executableSegments;
        for (ModulePart& part : pages)
            part = {part.begin / page * page, (part.end + page - 1) / page * page};
        return pages == module.executablePages;
    });
}

/// Why the file is not the one that was loaded, or nothing if it is.
std::optional<QString> mismatchOf(const ElfFile& file, const LoadedModule& module)
{
    if (!module.buildId.isEmpty()) {
        if (file.buildId == module.buildId)
            return std::nullopt;
        return QStringLiteral("is not the build that was traced (its build id is %1, not %2)")
            .arg(file.buildId.isEmpty() ? "missing" : file.buildId.left(64), module.buildId.left(64));
    }
    if (module.inode ? hasSameCodePages(file, module) : file.size == module.size)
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
    if (const Symbol* symbol = module ? lookUp(functionsOf(*module), module->base) : nullptr)
        return placeOf(*symbol, module->base);
    // Nothing ties a list to a process, so only the exact start of a function is taken for a match.
    if (role == AddressRole::Entry && (!module || functionsOf(*module).empty())) {
        if (const Symbol* symbol = lookUp(listIn(m_listedFunctions, {"*.nm", "*mapping*.txt"}).table, 0))
            return placeOf(*symbol, 0);
    }
    m_lacksModules |= !module;
    return {module ? module->fileName().toStdString() + '+' + hexAddress(address - module->base) : hexAddress(address)};
}

CodePlace Symbolizer::inKernel(CodeAddress address)
{
    const Symbol* symbol = kernelSymbols().table.holding(address - 1);
    return symbol ? placeOf(*symbol, 0) : CodePlace{hexAddress(address)};
}

void Symbolizer::checkKernelSymbols(const std::vector<CodeAddress>& switchStack)
{
    const SymbolList& kernel = kernelSymbols();
    const auto isScheduler = [&](CodeAddress address) {
        const Symbol* symbol = kernel.table.holding(address - 1);
        return symbol && (symbol->name.starts_with("__schedule") || symbol->name == "schedule");
    };
    if (kernel.table.empty() || std::ranges::any_of(switchStack, isScheduler))
        return;
    warn(kernel.path, "does not fit the trace's stacks, as when it is from another boot",
         "Copy /proc/kallsyms as root, after recording and before a reboot.");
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

const SymbolTable& Symbolizer::functionsOf(const LoadedModule& module)
{
    const auto [entry, isNew] = m_functions.try_emplace({module.path, module.buildId, module.size});
    // Such as "[vdso]", which has no file.
    if (isNew && !module.path.startsWith('[') && !module.fileName().isEmpty())
        entry->second = searchFunctions(module);
    return entry->second;
}

SymbolTable Symbolizer::searchFunctions(LoadedModule module)
{
    std::optional<ElfFile> best;
    std::vector<std::pair<QString, QString>> faults;
    const auto hasAll = [&] { return best && best->hasAllSymbols; };
    const auto tryEach = [&](const QStringList& paths) {
        for (qsizetype i = 0; i < paths.size() && !hasAll(); ++i) {
            Result<ElfFile> file = readElfFile(paths[i]);
            if (const std::optional<QString> fault = file ? mismatchOf(*file, module) : file.error().message) {
                faults.emplace_back(paths[i], *fault);
            } else if (!best || file->hasAllSymbols) {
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
    if (!hasAll() && faults.empty())
        m_modulesNotFound << module.fileName();
    return best ? std::move(best->functions) : SymbolTable();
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

std::vector<Diagnostic> Symbolizer::diagnostics() const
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
               howToRecord({Recordable::Libraries}) + ", or copy /proc/PID/maps beside the trace as maps.PID");
    if (m_kernel && m_kernel->path.isEmpty())
        advise("There is no kallsyms beside the trace, so kernel code is shown by its address.",
               "Copy /proc/kallsyms as root, after recording and before a reboot.");
    return all;
}

} // namespace stallview::symbols
