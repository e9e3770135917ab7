#pragma once

#include "core/model/diagnostic.h"
#include "core/model/ids.h"
#include "core/symbols/elf_file.h"
#include "core/symbols/symbol_files.h"
#include "core/symbols/symbol_lists.h"

namespace stallview::symbols {

/// How an address was recorded.
enum class AddressRole : std::uint8_t {
    Entry,   ///< a function's first instruction; any other is a sign of wrong symbols
    Running, ///< the instruction that a thread was at
    Return,  ///< the one after a call, which may already be in the next function
};

struct CodeRange {
    CodeAddress begin = 0;
    std::uint64_t size = 0;

    bool holds(CodeAddress address) const { return address - begin < size; }
};

struct CodePlace {
    /// A function's name, or else "libc.so.6+0x2a1c0", or else "0x7f3ccb59dea5".
    std::string name;
    /// Zeros without a symbol.
    CodeRange function;
    bool isTracer = false;
};

std::string hexAddress(CodeAddress address);

/// Names the addresses of one traced machine. It reads a file when an address first needs it.
class Symbolizer {
public:
    /// A `maps` file, with the process that its name tells, if any.
    struct KnownMaps {
        Tid pid = Tid::Unknown;
        ProcessMaps maps;
    };

    Symbolizer(SymbolFiles& files, QStringList traceFolders) : m_files(files), m_traceFolders(std::move(traceFolders))
    {
    }

    /// `module` is the one that holds the address, or null if that is not known.
    CodePlace inProcess(const LoadedModule* module, CodeAddress address, AddressRole role);
    CodePlace inKernel(CodeAddress address, AddressRole role = AddressRole::Return);
    /// Gives up the kernel's symbols unless they name the scheduler in this stack of a context switch.
    void checkKernelSymbols(const std::vector<CodeAddress>& switchStack);
    /// Likewise, unless one begins where the recording says that the kernel's code does.
    void checkKernelStart(CodeAddress start);
    const std::vector<KnownMaps>& knownMaps();

    /// What could not be named, and why. perf records every mapping unasked, so there is no advice on those.
    std::vector<Diagnostic> diagnostics(bool isPerf = false) const;

private:
    struct SymbolList {
        QString path;
        SymbolTable table;
    };

    struct ModuleFunctions {
        SymbolTable table;
        /// The address in the table that lies at LoadedModule::base.
        std::uint64_t start = 0;
    };

    QStringList find(SymbolSearch::Scope scope, const QStringList& names);
    QStringList binariesFor(const LoadedModule& module);
    QStringList debugFilesFor(const LoadedModule& module, const QString& debugLink);
    const ModuleFunctions& functionsOf(const LoadedModule& module);
    ModuleFunctions searchFunctions(LoadedModule module);
    const SymbolList& listIn(std::optional<SymbolList>& list, const QStringList& patterns);
    const SymbolList& kernelSymbols();
    void giveUpKernelSymbols();
    CodePlace placeOf(const Symbol& symbol, CodeAddress base);
    void warn(const QString& path, const QString& fault, const QString& remedy = {});

    SymbolFiles& m_files;
    QStringList m_traceFolders;
    std::map<std::tuple<QString, QByteArray, std::uint64_t, std::optional<std::uint64_t>>, ModuleFunctions> m_functions;
    std::map<const Symbol*, std::string> m_demangled;
    std::optional<SymbolList> m_kernel;
    std::optional<SymbolList> m_listedFunctions;
    std::optional<std::vector<KnownMaps>> m_maps;

    std::vector<Diagnostic> m_warnings;
    QStringList m_modulesNotFound;
    bool m_lacksModules = false;
};

} // namespace stallview::symbols
