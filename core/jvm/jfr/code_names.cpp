#include "core/jvm/jfr/code_names.h"

namespace stallview::jvm {
namespace {

constexpr std::string_view compilationType = "jdk.Compilation";
constexpr std::string_view deoptimizationType = "jdk.Deoptimization";

/// "(int, String[])" for "(I[Ljava/lang/String;)V".
QString javaParameters(QStringView descriptor)
{
    static const QHash<QChar, QString> primitives{{'B', "byte"}, {'C', "char"}, {'D', "double"}, {'F', "float"},
                                                  {'I', "int"},  {'J', "long"}, {'S', "short"},  {'Z', "boolean"}};
    QStringList parameters;
    QString brackets;
    for (qsizetype at = 1; at < descriptor.size() && descriptor[at] != ')'; ++at) {
        if (descriptor[at] == '[') {
            brackets += u"[]";
            continue;
        }
        QString type = primitives.value(descriptor[at]);
        if (const qsizetype end = descriptor[at] == 'L' ? descriptor.indexOf(';', at) : -1; end > 0) {
            const QStringView name = descriptor.sliced(at + 1, end - at - 1);
            type = name.sliced(name.lastIndexOf('/') + 1).toString();
            at = end;
        }
        parameters.append(type + std::exchange(brackets, {}));
    }
    return '(' + parameters.join(u", ") + ')';
}

QString signatureOf(JfrChunk& chunk, const JfrObject& method)
{
    const QString name = chunk.text(method, "name");
    if (name.isEmpty())
        return {};
    return jfrClassName(chunk, method, "type") + '.' + name + javaParameters(chunk.text(method, "descriptor"));
}

} // namespace

JfrCodeNames::JfrCodeNames(JfrChunk& chunk, std::span<const JfrRecord> records)
    : deoptimizedStacks(chunk, records, deoptimizationType)
{
    JfrObject event;
    for (const JfrRecord& record : records) {
        if (record.type->name != compilationType && record.type->name != deoptimizationType)
            continue;
        chunk.locate(record, event);
        if (const std::int64_t key = event.integer("method").value_or(0); event.type && !m_methods.contains(key))
            m_methods.insert(key, signatureOf(chunk, chunk.object(event, "method")));
    }
}

} // namespace stallview::jvm
