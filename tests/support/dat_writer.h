#pragma once

#include <QString>

#include <map>
#include <variant>
#include <vector>

namespace stallview::test {

/// Writes a trace.dat of version 6 from made-up events.
class DatWriter {
public:
    /// A text is a 16-byte array if its field's name ends in "comm", the rest of the record if it is "buf", and else
    /// a __data_loc.
    using Value = std::variant<std::int64_t, QByteArray, std::vector<std::uint64_t>>;
    using Fields = std::vector<std::pair<QByteArray, Value>>;

    struct Options {
        int cpus = 2;
        bool isBigEndian = false;
        QByteArray uname = "Linux box 6.1.0 x86_64";
        QByteArray clock = "local";
        QByteArray kallsyms;
    };

    explicit DatWriter(Options options) : m_options(std::move(options)) {}

    /// What follows goes to this buffer. The main one is 0.
    void useBuffer(int buffer) { m_buffer = buffer; }
    /// The event is "SYSTEM:NAME", and has the same fields each time. The events of a CPU come in time order.
    void add(std::int64_t ns, int cpu, int tid, const QByteArray& event, const Fields& fields);
    /// Thread N is named "tN".
    void addSwitch(std::int64_t ns, int cpu, int from, int to, int state);
    /// Before the CPU's next event.
    void lose(int cpu, std::uint64_t events);

    QByteArray finish();

private:
    struct Page {
        std::int64_t begin = 0;
        std::int64_t last = 0;
        std::uint64_t lostBefore = 0;
        QByteArray events;
    };
    struct Format {
        int id = 0;
        QByteArray text;
    };

    QByteArray number(std::uint64_t value, int bytes) const;
    QByteArray sized(const QByteArray& bytes, int sizeBytes) const { return number(bytes.size(), sizeBytes) + bytes; }
    QByteArray headers() const;
    void appendBuffer(QByteArray& file, int buffer);

    Options m_options;
    int m_buffer = 0;
    /// By system and name.
    std::map<QByteArray, std::map<QByteArray, Format>> m_formats;
    int m_lastId = 0;
    /// By buffer and CPU.
    std::map<int, std::map<int, std::vector<Page>>> m_pages;
};

/// Threads 10 and 11 take turns of 100 us on CPU 0, as 20 and 21 do on CPU 1, and each reads a byte in its turn.
DatWriter datOfTurns(int turns, DatWriter::Options options = {});

/// By trace-cmd itself, with "none" or "zstd". Empty if that is not installed.
QByteArray datAsVersion7(const QByteArray& version6, const QString& compression);

} // namespace stallview::test
