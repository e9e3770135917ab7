#include "core/report/field_cells.h"

namespace stallview::report {

Cell cellOf(const Field& field, const Lane& lane, const Trace& trace)
{
    switch (field.type) {
    case Field::Type::Integer:
        return field.bits;
    case Field::Type::Real:
        return std::bit_cast<double>(field.bits);
    case Field::Type::Boolean:
        return field.bits != 0;
    case Field::Type::Bytes:
        return Bytes{field.bits};
    case Field::Type::Duration:
        return Duration(field.bits);
    case Field::Type::Name:
        return trace.name(static_cast<NameId>(field.bits));
    case Field::Type::Address:
        return "0x" + QString::number(static_cast<quint64>(field.bits), 16);
    case Field::Type::Text:
        return lane.spans() ? Cell(lane.spans()->textOf(field)) : Cell();
    case Field::Type::Thread:
        return trace.threadName(static_cast<ThreadId>(field.bits));
    case Field::Type::Absent:
        break;
    }
    return {};
}

Cell cellOf(double value, CounterStyle::Unit unit)
{
    if (!std::isfinite(value))
        return {};
    const bool fitsInteger = std::abs(value) < 0x1p62;
    if (unit == CounterStyle::Unit::Bytes && fitsInteger)
        return Bytes{std::llround(value)};
    if (unit == CounterStyle::Unit::Nanoseconds && fitsInteger)
        return Duration(std::llround(value));
    return fitsInteger && value == std::floor(value) ? Cell(Count{std::llround(value)}) : Cell(value);
}

Cell tidCell(const Trace& trace, ThreadId thread)
{
    return isThread(thread) ? cellOf(trace.thread(thread).tid) : Cell();
}

} // namespace stallview::report
