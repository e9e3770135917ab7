#include "tests/support/ctf_writer.h"

#include "tests/support/test_data.h"

#include <QUuid>
#include <QtEndian>

#include <bit>
#include <utility>

namespace stallview::test {
namespace {

template <class Integer>
void appendLittle(QByteArray& bytes, Integer value)
{
    value = qToLittleEndian(value);
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// Appends the value to `bytes`, and returns the field's declaration.
QByteArray appendCtfField(QByteArray& bytes, const QByteArray& name, const CtfWriter::Value& value)
{
    if (const auto* integer = std::get_if<std::int64_t>(&value)) {
        appendLittle(bytes, *integer);
        return "i64 _" + name + "; ";
    }
    if (const auto* text = std::get_if<QByteArray>(&value)) {
        const bool isArray = name.endsWith("comm");
        bytes += isArray ? text->leftJustified(16, '\0', true) : *text + '\0';
        return isArray ? "letter _" + name + "[16]; " : "string _" + name + "; ";
    }
    if (const auto* real = std::get_if<double>(&value)) {
        appendLittle(bytes, std::bit_cast<std::uint64_t>(*real));
        return "floating_point { exp_dig = 11; mant_dig = 53; align = 8; } _" + name + "; ";
    }
    const QByteArray addressType = "integer { size = 64; align = 8; base = 16; } _";
    if (const auto* address = std::get_if<CtfWriter::Address>(&value)) {
        appendLittle(bytes, address->value);
        return addressType + name + "; ";
    }
    const auto& list = std::get<std::vector<CtfWriter::Address>>(value);
    appendLittle(bytes, static_cast<std::uint32_t>(list.size()));
    for (const CtfWriter::Address address : list)
        appendLittle(bytes, address.value);
    return "u32 __" + name + "_length; " + addressType + name + "[__" + name + "_length]; ";
}

constexpr const char* metadataTemplate = R"(/* CTF 1.8 */
typealias integer { size = 8; align = 8; } := u8;
typealias integer { size = 8; align = 8; encoding = UTF8; } := letter;
typealias integer { size = 16; align = 8; } := u16;
typealias integer { size = 32; align = 8; } := u32;
typealias integer { size = 64; align = 8; } := u64;
typealias integer { size = 64; align = 8; signed = 1; } := i64;
trace {
    major = 1; minor = 8; uuid = "%1"; byte_order = le;
    packet.header := struct { u32 magic; u8 uuid[16]; u32 stream_id; };
};
env {
    hostname = "%2"; domain = "%5"; kernel_release = "%3";
    tracer_name = "%6"; tracer_major = 2; tracer_minor = 13; tracer_patchlevel = 0;
};
clock { name = monotonic; freq = 1000000000; offset = %4; };
typealias integer { size = 64; align = 8; map = clock.monotonic.value; } := stamp;
stream {
    id = 0;
    event.header := struct { u16 id; stamp timestamp; };
    packet.context := struct {
        stamp timestamp_begin; stamp timestamp_end;
        u64 content_size; u64 packet_size; u64 packet_seq_num; u64 events_discarded; u32 cpu_id;
    };%7
};
)";

} // namespace

CtfWriter::CtfWriter(Options options) : m_options(std::move(options)), m_streams(m_options.cpus) {}

void CtfWriter::add(std::int64_t ns, int cpu, const QByteArray& name, const Fields& fields)
{
    CpuStream& stream = m_streams.at(cpu);
    if (std::exchange(stream.isFlushed, false))
        stream.begin = ns;
    if (stream.events++ == m_options.eventsPerPacket)
        closePacket(cpu, ns);
    QByteArray payload;
    QByteArray context;
    QByteArray members;
    std::size_t written = 0;
    for (const auto& [field, value] : fields)
        (written++ < m_options.contextFields ? context : members) += appendCtfField(payload, field, value);
    if (m_ids.empty())
        m_context = context;
    if (context != m_context)
        qFatal("The event %s at %lld ns has other contexts than the first", name.constData(), qlonglong{ns});
    const auto [entry, isNew] = m_ids.try_emplace({name, members}, static_cast<std::uint16_t>(m_ids.size()));
    appendLittle(stream.open, entry->second);
    appendLittle(stream.open, ns);
    stream.open += payload;
    if (isNew)
        m_declarations += "event { name = \"" + name + "\"; id = " + QByteArray::number(entry->second) +
                          "; stream_id = 0; fields := struct { " + members + "}; };\n";
    m_end = std::max(m_end, ns);
}

void CtfWriter::flush(std::int64_t ns, int cpu)
{
    closePacket(cpu, ns);
    m_streams.at(cpu).isFlushed = true;
}

void CtfWriter::lose(std::int64_t ns, int cpu, std::uint64_t events)
{
    m_streams.at(cpu).discarded += events;
    closePacket(cpu, ns);
}

void CtfWriter::closePacket(int cpu, std::int64_t ns)
{
    constexpr std::int64_t headerBytes = 76;
    CpuStream& stream = m_streams[cpu];
    appendLittle<std::uint32_t>(stream.packets, 0xc1fc1fc1);
    stream.packets += QByteArray(16, m_options.session);
    appendLittle<std::uint32_t>(stream.packets, 0);
    const std::int64_t bits = (headerBytes + stream.open.size()) * 8;
    for (const std::int64_t value : {std::exchange(stream.begin, ns), ns, bits, bits, std::int64_t(stream.sequence++),
                                     std::int64_t(stream.discarded)})
        appendLittle(stream.packets, value);
    appendLittle<std::uint32_t>(stream.packets, cpu);
    stream.packets += std::exchange(stream.open, {});
    stream.events = 1;
}

void CtfWriter::write(const QString& folder)
{
    const QString uuid = QUuid::fromRfc4122(QByteArray(16, m_options.session)).toString(QUuid::WithoutBraces);
    writeFile(folder + "/metadata",
              QString(metadataTemplate)
                      .arg(uuid, m_options.host, m_options.kernel, QString::number(toNs(m_options.origin)),
                           m_options.domain, m_options.tracer,
                           m_context.isEmpty() ? QByteArray() : " event.context := struct { " + m_context + "};")
                      .toUtf8() +
                  m_declarations);
    for (int cpu = 0; cpu < m_options.cpus; ++cpu) {
        if (!m_streams[cpu].isFlushed)
            closePacket(cpu, m_end + 1);
        writeFile(folder + "/channel0_" + QString::number(cpu), m_streams[cpu].packets);
    }
}

} // namespace stallview::test
