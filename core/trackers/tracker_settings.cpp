#include "core/trackers/tracker_settings.h"

#include <QDataStream>
#include <QIODevice>
#include <QStringList>

namespace stallview::trackers {
namespace {

/// Nothing if one of them is empty.
QStringList namesBetweenCommas(const QString& text)
{
    QStringList names = text.split(',');
    for (QString& name : names)
        name = name.trimmed();
    return names.contains(QString()) ? QStringList() : names;
}

} // namespace

std::optional<EventPair> EventPair::parse(const QString& text)
{
    const QStringList names = namesBetweenCommas(text);
    if (names.size() != 2 && names.size() != 3)
        return std::nullopt;
    return EventPair{names[0], names[1], names.value(2)};
}

QString EventPair::text() const
{
    return begin + ',' + end + (id.isEmpty() ? QString() : ',' + id);
}

std::optional<PlottedField> PlottedField::parse(const QString& text)
{
    const QStringList names = namesBetweenCommas(text);
    if (names.size() != 2)
        return std::nullopt;
    return PlottedField{names[0], names[1]};
}

QString PlottedField::text() const
{
    return event + ',' + field;
}

QByteArray TrackerSettings::key() const
{
    QByteArray bytes;
    QDataStream out(&bytes, QIODevice::WriteOnly);
    out << quint64(pairs.size()) << quint64(plots.size());
    for (const EventPair& pair : pairs)
        out << pair.text();
    for (const PlottedField& plot : plots)
        out << plot.text();
    for (const auto& [host, offset] : hostOffsets)
        out << host << qint64(offset.count());
    return bytes;
}

} // namespace stallview::trackers
