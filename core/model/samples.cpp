#include "core/model/samples.h"

namespace stallview {

std::vector<NameId> CallStacks::frames(StackId id) const
{
    std::vector<NameId> frames;
    for (; id != StackId::None; id = node(id).caller)
        frames.push_back(node(id).frame);
    std::ranges::reverse(frames);
    return frames;
}

CallStacksBuilder::CallStacksBuilder(ChunkStore& store, const CallStacks& known) : m_store(&store)
{
    for (std::size_t i = 0; i < known.nodes.size(); ++i)
        call(known.nodes[i].caller, known.nodes[i].frame);
}

StackId CallStacksBuilder::call(StackId caller, NameId frame)
{
    const auto [entry, isNew] = m_ids.try_emplace(std::uint64_t{valueOf(caller)} << 32U | valueOf(frame),
                                                  static_cast<StackId>(m_nodes.size() + 1));
    if (isNew)
        m_nodes.append({caller, frame}, *m_store);
    return entry->second;
}

} // namespace stallview
