#pragma once

#include <QByteArray>

#include <ctime>

namespace stallview::test {

/// As rules, which need no zone files.
constexpr const char* centralEurope = "CET-1CEST,M3.5.0,M10.5.0/3";
constexpr const char* nepal = "NPT-5:45";

/// Sets the process's time zone while it lives.
class LocalZone {
public:
    explicit LocalZone(const char* rule) : m_before(qgetenv("TZ"))
    {
        qputenv("TZ", rule);
        tzset();
    }

    ~LocalZone()
    {
        m_before.isNull() ? qunsetenv("TZ") : qputenv("TZ", m_before);
        tzset();
    }

    Q_DISABLE_COPY_MOVE(LocalZone)

private:
    QByteArray m_before;
};

} // namespace stallview::test
