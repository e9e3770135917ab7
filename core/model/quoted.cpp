#include "core/model/quoted.h"

#include "core/model/text.h"

#include <QStringList>

namespace stallview {

void appendEscaped(std::string& out, std::string_view bytes)
{
    const auto isPlain = [](unsigned char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; };
    if (std::ranges::all_of(bytes, isPlain)) {
        out += bytes;
        return;
    }
    const QString text = QString::fromUtf8(bytes.data(), qsizetype(bytes.size()));
    // With the text's own backslashes out of the way, each that remains begins an escape of printable()'s.
    QStringList parts = text.split('\\');
    for (QString& part : parts)
        part = printable(part).replace("\\x", "\\u00").replace('"', "\\\"");
    out += parts.join("\\\\").toStdString();
}

} // namespace stallview
