#pragma once

#include "core/jvm/jfr/stack_texts.h"

namespace stallview::jvm {

/// The methods and stacks that a chunk's compilations and deoptimisations name. They need nothing but the chunk, and
/// so can be looked up while another thread reads the events of the chunk before.
class JfrCodeNames {
public:
    /// For records that the chunk's scan gave.
    JfrCodeNames(JfrChunk& chunk, std::span<const JfrRecord> records);

    /// "java.lang.String.indexOf(int, int)". Empty if the chunk does not say.
    QString methodOf(const JfrObject& event) const { return m_methods.value(event.integer("method").value_or(0)); }

    JfrStackTexts deoptimizedStacks;

private:
    QHash<std::int64_t, QString> m_methods;
};

} // namespace stallview::jvm
