#pragma once

#include "core/model/time.h"

#include <QStringList>

#include <map>
#include <variant>
#include <vector>

namespace stallview::test {

/// Writes a trace laid out as LTTng's are, from made-up events. Most tests use it through kernel_script.h.
class CtfWriter {
public:
    /// Unsigned, and shown in hexadecimal.
    struct Address {
        std::uint64_t value = 0;
    };
    /// A text is a 16-byte array if its field's name ends in "comm", and else a string. A list follows a field with
    /// its length.
    using Value = std::variant<std::int64_t, QByteArray, double, Address, std::vector<Address>>;
    using Fields = std::vector<std::pair<QByteArray, Value>>;

    struct Options {
        int cpus = 2;
        QByteArray host = "test";
        QByteArray kernel = "6.1.0";
        int eventsPerPacket = 1000;
        /// Makes the UUID.
        char session = 1;
        QByteArray tracer = "lttng-modules";
        QByteArray domain = "kernel";
        /// Every event begins with this many fields, the same for all, that are its context.
        std::size_t contextFields = 0;
        Time origin = timeFromNs(1'700'000'000'000'000'000);
    };

    explicit CtfWriter(Options options);

    /// The time counts from the origin. The events of a CPU come in time order.
    void add(std::int64_t ns, int cpu, const QByteArray& name, const Fields& fields);
    /// Closes the CPU's packet. The next begins only with its first event.
    void flush(std::int64_t ns, int cpu);
    /// Closes the CPU's packet with a loss that ends at the time.
    void lose(std::int64_t ns, int cpu, std::uint64_t events);

    void write(const QString& folder);

private:
    struct CpuStream {
        QByteArray packets;
        QByteArray open;
        std::int64_t begin = 0;
        std::uint64_t sequence = 0;
        std::uint64_t discarded = 0;
        int events = 0;
        bool isFlushed = false;
    };

    void closePacket(int cpu, std::int64_t ns);

    Options m_options;
    std::vector<CpuStream> m_streams;
    /// By name and members: one name with other fields is another class of event.
    std::map<std::pair<QByteArray, QByteArray>, std::uint16_t> m_ids;
    QByteArray m_declarations;
    QByteArray m_context;
    std::int64_t m_end = 0;
};

} // namespace stallview::test
