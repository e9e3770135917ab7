#include "core/record/kernel_symbols.h"

#include "core/files/save_file.h"

#include <QFile>

namespace stallview::record {

std::optional<Error> copyKernelSymbols(const QString& folder)
{
    QFile source("/proc/kallsyms");
    if (!source.open(QIODevice::ReadOnly))
        return {};
    // Hidden addresses are all zero. Those of per-CPU data, which come first, can be zero anyway.
    QByteArray symbols;
    for (bool isCode = false; !isCode;) {
        const QByteArray line = source.readLine();
        isCode = line.contains(" T ");
        if (line.isEmpty() || (isCode && line.first(line.indexOf(' ')).toULongLong(nullptr, 16) == 0))
            return {};
        symbols += line;
    }
    symbols += source.readAll();
    return files::saveFile(folder + "/kallsyms", [&](files::FileOutput& out) { out.write(symbols); });
}

} // namespace stallview::record
