#pragma once

#include <QTcpServer>
#include <QTcpSocket>

namespace stallview::test {

/// Notes the first line of each request, and has nothing to give. As a browser's proxy it sees all of its requests.
class LoopbackServer : public QTcpServer {
public:
    LoopbackServer()
    {
        listen(QHostAddress::LocalHost);
        connect(this, &QTcpServer::newConnection, this, [this] {
            QTcpSocket* const socket = nextPendingConnection();
            connect(socket, &QTcpSocket::readyRead, this, [this, socket] {
                if (!socket->canReadLine())
                    return;
                m_requests << QString::fromUtf8(socket->readLine()).trimmed();
                socket->readAll();
                socket->write("HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
                socket->disconnectFromHost();
            });
        });
    }

    QString url() const { return "http://127.0.0.1:" + QString::number(serverPort()); }
    const QStringList& requests() const { return m_requests; }

private:
    QStringList m_requests;
};

} // namespace stallview::test
