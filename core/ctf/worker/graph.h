#pragma once

#include "core/ctf/worker/failure.h"

#include <QString>

#include <babeltrace2/babeltrace.h>

#include <map>
#include <memory>

namespace stallview::ctf {

/// A babeltrace2 graph over one trace, from which each stream is pulled on its own: merging inside the library
/// costs more than ours and cannot be shared among cores.
class Graph {
public:
    /// The trace's stream files must be named by numbers.
    explicit Graph(const QString& traceFolder);
    Graph(const Graph&) = delete;
    Graph& operator=(const Graph&) = delete;

    /// Null if the library refused the trace.
    bt_message_iterator* stream(std::uint32_t fileNumber) const;

private:
    bool connectSinks(const bt_component_source* source);

    std::map<std::uint32_t, bt_message_iterator*> m_streams;
    std::unique_ptr<bt_graph, void (*)(const bt_graph*)> m_graph{nullptr, bt_graph_put_ref};
};

/// Whether babeltrace2's CTF plug-in is installed.
bool canDecode();

/// Clears the error that the library has just reported, and says what it was.
Failure::Cause takeLibraryError();

} // namespace stallview::ctf
