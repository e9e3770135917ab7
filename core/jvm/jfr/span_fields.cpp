#include "core/jvm/jfr/span_fields.h"

#include "core/jvm/jfr/event_secrets.h"
#include "core/jvm/jfr/numbers.h"

#include <QtEndian>

#include <limits>

namespace stallview::jvm {

std::vector<JfrSpanFields::Source> JfrSpanFields::sourcesOf(const JfrType& type, std::string_view label)
{
    std::vector<Source> sources;
    for (std::size_t index = 0; index < type.fields.size(); ++index) {
        const JfrField& field = type.fields[index];
        if (!field.isArray && field.name != "startTime" && field.name != "duration" && field.name != "eventThread" &&
            field.name != "stackTrace" && !isSecretJfrField(type.name, field.name))
            sources.push_back({index, m_names(QString::fromStdString(field.name)), field.name == label});
    }
    if (label.empty() && !sources.empty()) {
        const auto text = std::ranges::find(sources, JfrType::Storage::String,
                                            [&](const Source& each) { return type.fields[each.index].type->storage; });
        (text == sources.end() ? sources.front() : *text).isLabel = true;
    }
    return sources;
}

Field JfrSpanFields::read(const Source& source, const JfrThreadEvent& event, const JfrChunkView& view,
                          SpanLaneBuilder& lane)
{
    const JfrField& declared = event.object.type->fields[source.index];
    const JfrType& type = *declared.type;
    Field field;
    if (type.name == "java.lang.Thread")
        field = thread(source.name, declared, event, view, lane);
    else if (type.name == "java.lang.Class")
        field = text(source.name, jfrClassName(view.chunk, event.object, declared.name), lane);
    else if (type.name == "jdk.types.Method" && declared.name == "method")
        field = Field::text(source.name, view.stacks.methodOf(event.object));
    else if (declared.isKey || type.storage == JfrType::Storage::String || type.storage == JfrType::Storage::Fields)
        field = text(source.name, view.chunk.text(event.object, declared.name), lane);
    else
        field = number(source.name, declared, event.object.fields[source.index], view.clock);
    return source.isLabel ? field.asLabel() : field;
}

Field JfrSpanFields::text(NameId name, const QString& value, SpanLaneBuilder& lane)
{
    constexpr qsizetype mostNames = 2'000;
    if (value.isEmpty())
        return {name};
    QHash<QString, NameId>& named = m_namedTexts[name];
    if (const auto known = named.constFind(value); known != named.cend())
        return Field::text(name, *known);
    if (named.size() < mostNames)
        return Field::text(name, *named.insert(value, m_names(value)));
    return lane.keepText(name, value.toStdString());
}

Field JfrSpanFields::number(NameId name, const JfrField& declared, FileBytes bytes, const JfrClock& clock)
{
    if (declared.type->storage == JfrType::Storage::Float)
        return Field::real(name, QString::number(qFromBigEndian<float>(bytes.data()), 'g', 7).toDouble());
    if (declared.type->storage == JfrType::Storage::Double)
        return Field::real(name, qFromBigEndian<double>(bytes.data()));
    const std::int64_t value = jfrIntegerOf(declared, bytes);
    if (declared.type->name == "boolean")
        return Field::boolean(name, value != 0);
    if (declared.type->name == "char")
        return Field::text(name, m_names(QChar(static_cast<char16_t>(value))));
    using enum JfrField::Unit;
    switch (declared.unit) {
    case Bytes:
        return Field::bytes(name, value);
    case Address:
        return value == 0 ? Field{name} : Field::address(name, static_cast<std::uint64_t>(value));
    case Ticks:
    case Nanos:
    case Micros:
    case Millis:
    case Seconds:
        return Field::duration(name, jfrLengthOf(value, declared.unit, clock));
    case TimeInTicks: {
        const std::optional<Time> time = clock.timeOf(value);
        return time ? Field::integer(name, toNs(*time)) : Field{name};
    }
    case TimeInMillis:
        return value == std::numeric_limits<std::int64_t>::min() ? Field{name} : Field::integer(name, value);
    case None:
        break;
    }
    return Field::integer(name, value);
}

Field JfrSpanFields::thread(NameId name, const JfrField& declared, const JfrThreadEvent& event,
                            const JfrChunkView& view, SpanLaneBuilder& lane)
{
    JfrThread& other =
        view.threads.threadOf(event.object, declared.name, event.object.integer(declared.name).value_or(0));
    if (other.isUnknown())
        return {name};
    if (!other.isVirtual)
        return Field::thread(name, view.threads.rowOf(other, event.range.end, true));
    return text(name, (other.name + " (virtual thread " + QString::number(other.javaId) + ')').trimmed(), lane);
}

} // namespace stallview::jvm
