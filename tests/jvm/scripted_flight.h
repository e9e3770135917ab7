#pragma once

#include "core/model/time.h"

#include <QByteArray>
#include <QDataStream>
#include <QStringList>

#include <map>
#include <variant>
#include <vector>

namespace stallview::test {

/// Writes a flight recording of one chunk, from a JVM that started at midnight on 5 January 2026. A type of event
/// gets the fields of the first event of it.
class ScriptedFlight {
public:
    using Fields = std::vector<std::pair<QString, std::variant<qint64, QString>>>;

    explicit ScriptedFlight(Duration length) : m_length(length) {}

    /// Its tid is also its key, for an event's "eventThread".
    void addThread(qint64 tid, const QString& name) { m_threads.push_back(number(tid) + number(tid) + text(name)); }

    void add(const QString& name, Duration begin, Duration length, Fields fields)
    {
        fields.insert(fields.begin(), {{"startTime", qint64{begin.count()}}, {"duration", qint64{length.count()}}});
        Type& type = typeNamed(name);
        if (type.fields.empty())
            type.fields = fields;
        QByteArray body;
        for (const auto& field : fields) {
            const auto* value = std::get_if<qint64>(&field.second);
            body += value ? number(*value) : text(std::get<QString>(field.second));
        }
        m_events += record(type.id, body);
    }

    void set(const QString& event, const QString& setting, const QString& value)
    {
        add("jdk.ActiveSetting", {}, {}, {{"id", typeNamed(event).id}, {"name", setting}, {"value", value}});
    }

    QByteArray bytes() const
    {
        constexpr qint64 headerSize = 68;
        constexpr qint64 second = 1'000'000'000;
        // Its time, duration, distance to the one before and flags, and then one pool.
        const QByteArray checkpoint =
            record(1, QByteArray(4, 0) + number(1) + number(threadType) + number(m_threads.size()) + m_threads.join());
        const QByteArray records = checkpoint + m_events;
        const QByteArray types = metadata();
        QByteArray header;
        QDataStream(&header, QIODevice::WriteOnly)
            << quint16{2} << quint16{1} << qint64{headerSize + records.size() + types.size()} << headerSize
            << qint64{headerSize + records.size()} << 1'767'571'200 * second << qint64{m_length.count()} << qint64{0}
            << second << quint32{3};
        return QByteArray("FLR", 4) + header + records + types;
    }

private:
    struct Type {
        qint64 id = 0;
        Fields fields;
    };

    static constexpr qint64 longType = 10;
    static constexpr qint64 stringType = 11;
    static constexpr qint64 threadType = 12;

    Type& typeNamed(const QString& name)
    {
        return m_types.try_emplace(name, Type{100 + std::ssize(m_types)}).first->second;
    }

    /// For values below 2^56.
    static QByteArray number(qint64 value)
    {
        QByteArray bytes;
        for (; value >= 0x80; value >>= 7)
            bytes += static_cast<char>((value & 0x7f) | 0x80);
        return bytes + static_cast<char>(value);
    }

    static QByteArray text(const QString& value) { return '\3' + number(value.toUtf8().size()) + value.toUtf8(); }

    /// The size counts itself, so it is padded to two bytes.
    static QByteArray record(qint64 type, const QByteArray& body)
    {
        const QByteArray rest = number(type) + body;
        const qsizetype size = rest.size() + 2;
        return QByteArray(1, static_cast<char>((size & 0x7f) | 0x80)) + static_cast<char>(size >> 7) + rest;
    }

    QByteArray metadata() const
    {
        QStringList strings;
        // The words are the element's name, and then keys and values in turn.
        const auto element = [&](const QStringList& words, const QByteArrayList& children) {
            QByteArrayList indexes;
            for (const QString& word : words) {
                if (!strings.contains(word))
                    strings << word;
                indexes << number(strings.indexOf(word));
            }
            indexes.insert(1, number(words.size() / 2));
            return QByteArray(indexes.join() + number(children.size()) + children.join());
        };
        const auto classElement = [&](const QString& name, const Type& type) {
            QByteArrayList fields;
            for (const auto& field : type.fields) {
                const bool isThread = field.first == u"eventThread";
                const qint64 id = isThread ? threadType : field.second.index() == 0 ? longType : stringType;
                fields << element({"field", "name", field.first, "class", QString::number(id), "constantPool",
                                   isThread ? "true" : "false"},
                                  {});
            }
            return element({"class", "name", name, "id", QString::number(type.id)}, fields);
        };
        QByteArrayList classes{
            classElement("long", {longType}), classElement("java.lang.String", {stringType}),
            classElement("java.lang.Thread", {threadType, {{"osThreadId", 0}, {"javaName", QString()}}})};
        for (const auto& entry : m_types)
            classes << classElement(entry.first, entry.second);
        const QByteArray root = element({"root"}, {element({"metadata"}, classes)});
        QByteArray table = number(strings.size());
        for (const QString& string : std::as_const(strings))
            table += text(string);
        return record(0, QByteArray(3, 0) + table + root);
    }

    Duration m_length;
    std::map<QString, Type> m_types;
    QByteArrayList m_threads;
    QByteArray m_events;
};

} // namespace stallview::test
