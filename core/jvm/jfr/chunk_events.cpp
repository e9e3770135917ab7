#include "core/jvm/jfr/chunk_events.h"

namespace stallview::jvm {

JfrNumberField::JfrNumberField(const JfrType& type, std::string_view name) : m_index(JfrObject{&type}.find(name))
{
    if (m_index && !type.fields[*m_index].isVarint())
        m_index.reset();
}

} // namespace stallview::jvm
