#pragma once

#include <QStringList>
#include <QXmlStreamReader>

namespace stallview::test {

/// Nothing unless the SVG is well-formed.
inline QStringList svgTexts(const QByteArray& svg)
{
    QStringList texts;
    QXmlStreamReader reader(svg);
    while (!reader.atEnd()) {
        if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
            texts << reader.readElementText();
    }
    return reader.hasError() ? QStringList() : texts;
}

} // namespace stallview::test
