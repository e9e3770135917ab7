#include "core/ftrace/dat_protocol.h"

#include <QDataStream>
#include <QIODevice>

namespace stallview::ftrace {

QByteArray encodeFacts(const DatFacts& facts)
{
    QByteArray bytes;
    QDataStream out(&bytes, QIODevice::WriteOnly);
    out << facts.uname << facts.clock << facts.cpus;
    return bytes;
}

DatFacts decodeFacts(const QByteArray& bytes)
{
    DatFacts facts;
    QDataStream in(bytes);
    in >> facts.uname >> facts.clock >> facts.cpus;
    return facts;
}

QByteArray encodeFormat(const tracepoints::Format& format)
{
    QByteArray bytes;
    QDataStream out(&bytes, QIODevice::WriteOnly);
    out << format.id << QByteArray::fromStdString(format.name) << QByteArray::fromStdString(format.system)
        << format.isBigEndian;
    for (const tracepoints::FormatField& field : format.fields)
        out << QByteArray::fromStdString(field.name) << field.kind << field.storage << field.offset << field.size
            << field.width << field.isSigned << field.isHexadecimal;
    return bytes;
}

tracepoints::Format decodeFormat(const QByteArray& bytes)
{
    QDataStream in(bytes);
    const auto text = [&] {
        QByteArray characters;
        in >> characters;
        return characters.toStdString();
    };
    tracepoints::Format format;
    in >> format.id;
    format.name = text();
    format.system = text();
    in >> format.isBigEndian;
    while (!in.atEnd() && format.fields.size() < tracepoints::maxFields) {
        tracepoints::FormatField& field = format.fields.emplace_back(tracepoints::FormatField{text()});
        in >> field.kind >> field.storage >> field.offset >> field.size >> field.width >> field.isSigned >>
            field.isHexadecimal;
        field.width = std::max<std::uint8_t>(field.width, 1);
    }
    return format;
}

} // namespace stallview::ftrace
