#pragma once

#include "core/jvm/jfr/java_threads.h"
#include "core/jvm/jfr/placed_chunk.h"
#include "core/model/event_record.h"

#include <map>
#include <string>
#include <tuple>

namespace stallview::jvm {

/// Its name, or else its Java id.
QString jfrThreadLabel(const JfrThread& thread);
/// The field that names the thread of such an event. Empty if it has none.
std::string_view jfrThreadField(const JfrType& event);

/// Writes the fields of one chunk's events, less the secret ones, in the notation of kernel events.
class JfrFieldWriter {
public:
    /// The context names the JVM, unless `jvmName` is empty.
    JfrFieldWriter(JfrChunk& chunk, const JfrClock& clock, const QString& jvmName)
        : m_chunk(chunk), m_clock(clock), m_jvmName(jvmName.toStdString())
    {
    }

    /// Sets the record's fields, its context with the stack, and its labels.
    void write(const JfrObject& event, FieldStyle style, EventRecord& record);

private:
    void beginMember(std::string_view name, bool isFirst, std::string& out) const;
    void writeRemembered(const JfrObject& event, std::size_t index, std::string& out);
    void writeField(const JfrObject& owner, std::size_t index, int depth, std::string& out);
    void writeObject(const JfrObject& object, int depth, std::string& out);
    void writeStack(const JfrObject& stack, std::string& out);
    void writeInteger(const JfrField& field, FileBytes stored, std::string& out) const;
    QString methodNameIn(const JfrObject& method);

    JfrChunk& m_chunk;
    const JfrClock& m_clock;
    std::string m_jvmName;
    bool m_isJson = false;
    /// The texts of constants, by type, key and whether they are JSON. Most events repeat a few stacks and classes.
    std::map<std::tuple<const JfrType*, std::uint64_t, bool>, std::string> m_constants;
    std::size_t m_constantBytes = 0;
    std::map<std::int64_t, std::string> m_methods;
};

} // namespace stallview::jvm
