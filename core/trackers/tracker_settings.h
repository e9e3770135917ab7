#pragma once

#include "core/model/time.h"
#include "core/symbols/symbol_files.h"

#include <QByteArray>
#include <QString>

#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace stallview::trackers {

/// Two events that begin and end a span.
struct EventPair {
    QString begin;
    QString end;
    /// The field that tells which begin an end belongs to. If it is empty, one is looked for.
    QString id;

    /// From "BEGIN,END" or "BEGIN,END,ID".
    static std::optional<EventPair> parse(const QString& text);
    QString text() const;

    bool operator==(const EventPair&) const = default;
};

/// A numeric field of an event.
struct PlottedField {
    QString event;
    QString field;

    /// From "EVENT,FIELD".
    static std::optional<PlottedField> parse(const QString& text);
    QString text() const;

    bool operator==(const PlottedField&) const = default;
};

/// What the user tells the trackers.
struct TrackerSettings {
    /// Beside the pairs whose names say that they are.
    std::vector<EventPair> pairs;
    std::vector<PlottedField> plots;
    /// By the name of a host: what to add to its timestamps, instead of fitting its clock.
    std::map<QString, Duration> hostOffsets;
    /// The loader sets it. The cache checks what it found, by Trace::symbolSearches.
    std::shared_ptr<symbols::SymbolFiles> symbolFiles;

    /// Part of the cache's key, so every other member belongs in it.
    QByteArray key() const;

    bool operator==(const TrackerSettings&) const = default;
};

} // namespace stallview::trackers
