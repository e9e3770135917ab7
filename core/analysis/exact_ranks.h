#pragma once

#include "core/model/time.h"

#include <vector>

namespace stallview::analysis {

/// Durations from which any rank can be read exactly. Once there are many, the short ones are only counted by value,
/// so memory grows with the long ones alone, and few of those fit into a trace.
class ExactRanks {
public:
    /// Returns true only if the value is known to have been added before.
    bool add(Duration value)
    {
        if (static_cast<std::size_t>(value.count()) < m_countByValue.size())
            return m_countByValue[value.count()]++ > 0;
        addToList(value);
        return false;
    }

    void add(const ExactRanks& other);
    /// Of the values from `least` to `most`, the one that has `rank` others before it in ascending order. There must be
    /// that many. The narrower the bounds, the quicker it is.
    Duration at(std::int64_t rank, Duration least, Duration most) const;

    /// Calls `visit(value, times)`, in no order and perhaps repeatedly for a value.
    template <class Visit>
    void forEach(Visit visit) const
    {
        for (std::size_t value = 0; value < m_countByValue.size(); ++value) {
            if (m_countByValue[value] > 0)
                visit(Duration(value), m_countByValue[value]);
        }
        for (const Duration value : m_listed)
            visit(value, 1U);
    }

private:
    static constexpr std::size_t countedValues = 1U << 17;

    void addToList(Duration value);
    void startCounting();

    std::vector<std::uint32_t> m_countByValue;
    std::vector<Duration> m_listed;
};

} // namespace stallview::analysis
