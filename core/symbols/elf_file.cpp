#include "core/symbols/elf_file.h"

#include "core/symbols/symbol_files.h"

#include <cstring>
#include <memory>

#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <unistd.h>

namespace stallview::symbols {
namespace {

/// A name is cut here, since every symbol of a file could point at one huge text.
constexpr std::size_t longestSymbol = 4096;

/// libdwfl's own callbacks fall back on debuginfod, so over the network.
int findNoDebugFile(Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*, const char*, GElf_Word, char**)
{
    return -1;
}

constexpr Dwfl_Callbacks localOnly{.find_debuginfo = findNoDebugFile};

/// False if a section lies beyond the end of the file.
bool readSections(Elf* elf, const GElf_Ehdr& header, std::uint64_t fileSize, ElfFile& file)
{
    const auto fits = [&](std::uint64_t offset, std::uint64_t size) {
        return offset <= fileSize && size <= fileSize - offset;
    };
    for (Elf_Scn* section = elf_nextscn(elf, nullptr); section; section = elf_nextscn(elf, section)) {
        GElf_Shdr about;
        if (!gelf_getshdr(section, &about) || (about.sh_type != SHT_NOBITS && !fits(about.sh_offset, about.sh_size)))
            return false;
        file.hasAllSymbols |= about.sh_type == SHT_SYMTAB;
    }
    return fits(header.e_shoff, std::uint64_t{header.e_shnum} * header.e_shentsize);
}

/// Returns the address that the linker gave to the file's base.
std::optional<GElf_Addr> readSegments(Elf* elf, ElfFile& file)
{
    std::optional<GElf_Addr> base;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); ++i) {
        if (segment.p_type != PT_LOAD)
            continue;
        base = base.value_or(segment.p_vaddr);
        const ModulePart part{segment.p_vaddr - *base, segment.p_vaddr - *base + segment.p_memsz};
        file.size = std::max(file.size, part.end);
        if ((segment.p_flags & PF_X) == 0)
            continue;
        file.executableSegments.push_back(part);
        file.segmentOffsets.push_back(segment.p_filesz == segment.p_memsz ? std::optional(segment.p_offset)
                                                                          : std::nullopt);
    }
    return base;
}

/// Nothing if the symbol table is damaged.
std::optional<SymbolTable> readFunctions(int descriptor, const GElf_Ehdr& header, GElf_Addr base, const ElfFile& file)
{
    const std::unique_ptr<Dwfl, void (*)(Dwfl*)> session(dwfl_begin(&localOnly), dwfl_end);
    const int copy = dup(descriptor);
    Dwfl_Module* const module = dwfl_report_elf(session.get(), "", "", copy, 0, true);
    if (!module) {
        close(copy);
        return std::nullopt;
    }
    dwfl_report_end(session.get(), nullptr, nullptr);
    const int count = dwfl_module_getsymtab(module);
    if (count < 0 && file.hasAllSymbols)
        return std::nullopt;

    std::vector<Symbol> functions;
    for (int i = 1; i < count; ++i) {
        GElf_Sym symbol;
        GElf_Addr address = 0;
        const char* name = dwfl_module_getsym_info(module, i, &symbol, &address, nullptr, nullptr, nullptr);
        if (!name)
            return std::nullopt;
        if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF)
            continue;
        // On Arm the lowest bit marks Thumb code.
        address &= header.e_machine == EM_ARM ? ~GElf_Addr{1} : ~GElf_Addr{0};
        if (address - base > file.size || symbol.st_size > file.size)
            return std::nullopt;
        const std::string_view versioned(name, strnlen(name, longestSymbol));
        if (const std::string_view plain = versioned.substr(0, versioned.find('@')); !plain.empty())
            functions.push_back(
                {address - base, symbol.st_size, std::string(plain), GELF_ST_BIND(symbol.st_info) != STB_LOCAL});
    }
    return SymbolTable(std::move(functions));
}

} // namespace

Result<ElfFile> readElfFile(const QString& path)
{
    QFile input;
    if (const std::optional<Error> error = openSymbolFile(path, input))
        return *error;
    elf_version(EV_CURRENT);
    const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_begin(input.handle(), ELF_C_READ, nullptr), elf_end);
    GElf_Ehdr header;
    if (!elf || !gelf_getehdr(elf.get(), &header))
        return Error{"is not an ELF file"};

    ElfFile file;
    if (!readSections(elf.get(), header, input.size(), file))
        return Error{"is cut short or damaged"};
    const std::optional<GElf_Addr> base = readSegments(elf.get(), file);
    if (!base)
        return Error{"is not a program or library"};
    std::optional<SymbolTable> functions = readFunctions(input.handle(), header, *base, file);
    if (!functions)
        return Error{"has a damaged symbol table"};
    file.functions = std::move(*functions);

    const void* id = nullptr;
    if (const ssize_t length = dwelf_elf_gnu_build_id(elf.get(), &id); length > 0)
        file.buildId = QByteArray(static_cast<const char*>(id), length).toHex();
    GElf_Word checksum = 0;
    file.debugLink = QFile::decodeName(dwelf_elf_gnu_debuglink(elf.get(), &checksum));
    return file;
}

} // namespace stallview::symbols
