#pragma once

#include "core/ftrace/printed_values.h"

namespace stallview::ftrace {

/// Turns the text of one kind of event back into a record's payload. What fits no field becomes the field `text`.
class TextFormat {
public:
    /// Unless a known layout fits the first of its events, that one's "key=value" pairs give the fields.
    TextFormat(std::uint32_t id, const std::string& name, std::string_view firstBody);

    tracepoints::Format& format() { return m_format; }
    /// Sets the record's format and its payload, which lies in the buffer. False if it lacks fields without which it
    /// would mislead.
    bool read(std::string_view body, tracepoints::Record& record, std::string& buffer) const;

private:
    /// A field, and the text that follows it.
    struct Item {
        Notation notation = Notation::Text;
        std::size_t field = 0;
        std::uint32_t offset = 0;
        std::string after;
    };
    struct Layout {
        std::string start;
        std::vector<Item> items;
        std::uint64_t missingFields = ~std::uint64_t{0};

        std::string& end() { return items.empty() ? start : items.back().after; }
    };
    class Match;

    void addKnownLayout(std::string_view description);
    void addLayoutOfPairs(std::string_view body);
    void addItem(Layout& layout, std::string_view name, Notation notation);
    bool fits(std::string_view body, tracepoints::Record& record, std::string& buffer) const;

    tracepoints::Format m_format;
    std::vector<Layout> m_layouts;
    /// The payload is a cell for each field, and then the body, into which the texts point.
    std::uint32_t m_cellBytes = 0;
    /// It has only the field `text`.
    Layout m_unparsed;
    bool m_needsFields = false;
};

} // namespace stallview::ftrace
