#include "core/ctf/worker/graph.h"

#include <QFile>

namespace stallview::ctf {
namespace {

const bt_component_class_source* ctfSourceClass()
{
    static const bt_plugin* const plugin = [] {
        bt_logging_set_global_level(BT_LOGGING_LEVEL_NONE);
        const bt_plugin* found = nullptr;
        bt_plugin_find("ctf", BT_TRUE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE, &found);
        return found;
    }();
    return plugin ? bt_plugin_borrow_source_component_class_by_name_const(plugin, "fs") : nullptr;
}

bt_graph_simple_sink_component_initialize_func_status keepIterator(bt_message_iterator* iterator, void* place)
{
    *static_cast<bt_message_iterator**>(place) = iterator;
    return BT_GRAPH_SIMPLE_SINK_COMPONENT_INITIALIZE_FUNC_STATUS_OK;
}

bt_graph_simple_sink_component_consume_func_status consumeNothing(bt_message_iterator*, void*)
{
    return BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_OK;
}

} // namespace

bool canDecode()
{
    return ctfSourceClass() != nullptr;
}

Failure::Cause takeLibraryError()
{
    const std::unique_ptr<const bt_error, void (*)(const bt_error*)> error(bt_current_thread_take_error(),
                                                                           bt_error_release);
    // The library has no error codes, only these texts: that of 2.0, and that of 2.1.
    for (std::uint64_t i = 0; error && i < bt_error_get_cause_count(error.get()); ++i) {
        const std::string_view text = bt_error_cause_get_message(bt_error_borrow_cause_by_index(error.get(), i));
        if (text.starts_with("No event class with ID") || text.find("no event record class exists") != text.npos)
            return Failure::Cause::UndeclaredEvent;
    }
    return Failure::Cause::BadEvent;
}

Graph::Graph(const QString& traceFolder)
{
    m_graph.reset(bt_graph_create(0));
    const std::unique_ptr<bt_value, void (*)(const bt_value*)> parameters(bt_value_map_create(), bt_value_put_ref);
    bt_value* inputs = nullptr;
    bt_value_map_insert_empty_array_entry(parameters.get(), "inputs", &inputs);
    bt_value_array_append_string_element(inputs, QFile::encodeName(traceFolder).constData());

    const bt_component_source* source = nullptr;
    // The first run creates the iterators.
    if (bt_graph_add_source_component(m_graph.get(), ctfSourceClass(), "trace", parameters.get(), BT_LOGGING_LEVEL_NONE,
                                      &source) != BT_GRAPH_ADD_COMPONENT_STATUS_OK ||
        !connectSinks(source) || m_streams.empty() || bt_graph_run_once(m_graph.get()) != BT_GRAPH_RUN_ONCE_STATUS_OK) {
        bt_current_thread_clear_error();
        m_streams.clear();
    }
}

bool Graph::connectSinks(const bt_component_source* source)
{
    for (std::uint64_t i = 0; i < bt_component_source_get_output_port_count(source); ++i) {
        const bt_port_output* port = bt_component_source_borrow_output_port_by_index_const(source, i);
        // The name of a port ends with the path of its stream file.
        const QString name = QString::fromUtf8(bt_port_get_name(bt_port_output_as_port_const(port)));
        bt_message_iterator** place = &m_streams[name.section('/', -1).toUInt()];
        const bt_component_sink* sink = nullptr;
        if (bt_graph_add_simple_sink_component(m_graph.get(), QByteArray::number(qulonglong(i)).constData(),
                                               keepIterator, consumeNothing, nullptr, place,
                                               &sink) != BT_GRAPH_ADD_COMPONENT_STATUS_OK ||
            bt_graph_connect_ports(m_graph.get(), port, bt_component_sink_borrow_input_port_by_index_const(sink, 0),
                                   nullptr) != BT_GRAPH_CONNECT_PORTS_STATUS_OK)
            return false;
    }
    return true;
}

bt_message_iterator* Graph::stream(std::uint32_t fileNumber) const
{
    const auto found = m_streams.find(fileNumber);
    return found == m_streams.end() ? nullptr : found->second;
}

} // namespace stallview::ctf
