#include "core/record/shell.h"

#include <QRegularExpression>

namespace stallview::record {

QString shellQuoted(const QString& word)
{
    static const QRegularExpression plain(QRegularExpression::anchoredPattern("[A-Za-z0-9_+=:,./@-]+"));
    return plain.match(word).hasMatch() ? word : '\'' + QString(word).replace('\'', R"('"'"')") + '\'';
}

QString shellLine(const QStringList& words)
{
    QStringList quoted;
    for (const QString& word : words)
        quoted << shellQuoted(word);
    return quoted.join(' ');
}

} // namespace stallview::record
