#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// The records in which log drivers and log services keep lines.
namespace stallview::jvm {

struct LogRecord {
    /// One line, or several.
    std::string_view message;
    std::string_view source;
    /// Whether the runtime cut the line, which goes on in the next record.
    bool isPartial = false;
};

using LogRecordVisitor = std::function<void(const LogRecord&)>;

/// Takes a JSON object, an array of them, or one member of an indented object. False if the line is none of these.
bool readJsonRecords(std::string_view line, const LogRecordVisitor& visit);

/// Which columns of a table hold the message and say who wrote it.
class CsvLayout {
public:
    /// By its header, or else by the first GC line that stands in quotes. Nothing if the text is no such table.
    static std::optional<CsvLayout> of(std::string_view start);

    void read(std::string_view row, const LogRecordVisitor& visit) const;

private:
    char m_separator = ',';
    std::size_t m_message = 0;
    std::vector<std::size_t> m_sources;
};

} // namespace stallview::jvm
