#include "core/ctf/metadata/environment_writer.h"

#include "core/ctf/metadata/metadata.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace stallview::ctf {
namespace {

QByteArray ctf2WithEnvironment(const QByteArray& text, const std::map<QString, QString>& entries)
{
    QByteArrayList fragments = text.split(ctf2Separator);
    const auto isTraceClass = [](const QByteArray& fragment) {
        return QJsonDocument::fromJson(fragment)["type"] == "trace-class";
    };
    auto fragment = std::ranges::find_if(fragments, isTraceClass);
    // After the empty text before the first separator, and the preamble.
    if (fragment == fragments.end())
        fragment = fragments.insert(fragments.begin() + 2, R"({"type": "trace-class"})");
    QJsonObject traceClass = QJsonDocument::fromJson(*fragment).object();
    QJsonObject environment = traceClass["environment"].toObject();
    for (const auto& [key, value] : entries)
        environment[key] = value;
    traceClass["environment"] = environment;
    *fragment = QJsonDocument(traceClass).toJson();
    return fragments.join(ctf2Separator) + '\n';
}

QByteArray tsdlWithEnvironment(QString text, const std::map<QString, QString>& entries)
{
    QString lines;
    for (const auto& [key, value] : entries) {
        text.remove(QRegularExpression("\n\t" + key + R"( = "[^"]*";)"));
        lines += "\n\t" + key + " = \"" + value + "\";";
    }
    // Some readers heed only one block.
    static const QRegularExpression block(R"((?:^|;)\s*env\s*\{)", QRegularExpression::MultilineOption);
    if (const QRegularExpressionMatch found = block.match(text); found.hasMatch())
        text.insert(found.capturedEnd(), lines);
    else
        text += "\nenv {" + lines + "\n};";
    // Metadata in packets does without the signature.
    return (text.startsWith("/* CTF 1.8") ? "" : "/* CTF 1.8 */\n") + text.toUtf8() + '\n';
}

} // namespace

QByteArray withEnvironment(const QByteArray& content, const std::map<QString, QString>& entries)
{
    const QByteArray text = plainTextOf(content);
    return text.startsWith(ctf2Separator) ? ctf2WithEnvironment(text, entries)
                                          : tsdlWithEnvironment(QString::fromUtf8(text), entries);
}

} // namespace stallview::ctf
