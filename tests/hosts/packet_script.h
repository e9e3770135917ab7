#pragma once

#include "tests/support/kernel_script.h"
#include "tests/support/test_data.h"

#include <QRegularExpression>

namespace stallview::test {

inline constexpr Time scriptOrigin = timeFromNs(1'700'000'000'000'000'000);

/// Writes the trace of one host, whose clock is `ahead`, and returns its folder. Beside the steps of kernel_script.h:
///
///     send PEER SEQ+BYTES ACK [INTERFACE]   a TCP segment to port 80 of 10.0.0.PEER, from port 80 of 10.0.0.NUMBER
///     receive PEER SEQ+BYTES ACK [INTERFACE]
///     rx, end_rx                            the NET_RX softirq
inline QString writePacketHost(const QTemporaryDir& top, const QByteArray& host, int number, Duration ahead,
                               QString script)
{
    static const QRegularExpression step(R"((send|receive) (\d+) (\d+)\+(\d+) (\d+)(?: (\w+))?)");
    const QList<QRegularExpressionMatch> matches = [&] {
        QList<QRegularExpressionMatch> all;
        for (const QRegularExpressionMatch& match : step.globalMatch(script))
            all.prepend(match);
        return all;
    }();
    for (const QRegularExpressionMatch& match : matches) {
        const bool isSent = match.captured(1) == "send";
        const auto address = [](int last) { return "{0xa,0x0,0x0,0x" + QString::number(last, 16) + '}'; };
        const int peer = match.captured(2).toInt();
        script.replace(
            match.capturedStart(), match.capturedLength(),
            QStringLiteral("%1 len=%2 name=%3 ihl=5 tot_len=%2 saddr=%4 daddr=%5 source_port=80 "
                           "dest_port=80 seq=%6 ack_seq=%7 data_offset=5 flags=0x10 window_size=500")
                .arg(isSent ? "net_dev_queue" : "net_if_receive_skb", QString::number(match.captured(4).toInt() + 40),
                     match.captured(6).isEmpty() ? "eth0" : match.captured(6), address(isSent ? number : peer),
                     address(isSent ? peer : number), match.captured(3), match.captured(5)));
    }
    script.replace(" end_rx", " irq_softirq_exit vec=3").replace(" rx", " irq_softirq_entry vec=3");
    QString folder = top.filePath(host);
    writeScript(folder, script, {.host = host, .session = static_cast<char>(number), .origin = scriptOrigin + ahead});

    // LTTng nests the headers, which the writer cannot.
    QByteArray metadata = readFile(folder + "/metadata");
    for (const QByteArray first : {"i64 _ihl;", "i64 _source_port;"})
        metadata.replace(first, "struct { struct { " + first);
    metadata.replace("_window_size;", "_window_size; } _tcp; } _transport_header; } _ipv4; } _network_header;");
    writeFile(folder + "/metadata", metadata);
    return folder;
}

} // namespace stallview::test
