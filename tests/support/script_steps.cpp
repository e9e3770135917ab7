#include "tests/support/script_steps.h"

#include <QRegularExpression>

#include <algorithm>

namespace stallview::test {
namespace {

/// The words of each step. Brackets are words of their own, and what is in quotes is never split.
std::vector<QStringList> wordsOfSteps(const QString& script)
{
    static const QRegularExpression token(R"([;\n\[\]]|(?:"[^"]*"|[^\s;\[\]])+)");
    std::vector<QStringList> steps(1);
    for (const QRegularExpressionMatch& match : token.globalMatch(script)) {
        if (const QString word = match.captured(); word == ";" || word == "\n")
            steps.emplace_back();
        else
            steps.back() << word;
    }
    std::erase(steps, QStringList());
    return steps;
}

CtfWriter::Value scriptValue(const QString& text)
{
    const QString inner = text.mid(1, text.size() - 2);
    if (text.startsWith('"'))
        return inner.toUtf8();
    if (text.startsWith('{')) {
        std::vector<CtfWriter::Address> addresses;
        for (const QString& each : inner.split(',', Qt::SkipEmptyParts))
            addresses.push_back({each.toULongLong(nullptr, 0)});
        return addresses;
    }
    if (text.startsWith("0x"))
        return CtfWriter::Address{text.toULongLong(nullptr, 16)};
    bool isNumber = false;
    if (const std::int64_t integer = text.toLongLong(&isNumber); isNumber)
        return integer;
    if (const double real = text.toDouble(&isNumber); isNumber && text.contains('.'))
        return real;
    return text.toUtf8();
}

ScriptStep scriptStep(const QStringList& words, Duration unit)
{
    bool hasCpu = false;
    ScriptStep step{.time = parseScriptTime(words.front(), unit), .cpu = words.value(1).toInt(&hasCpu)};
    CtfWriter::Fields* fields = &step.fields;
    for (const QString& word : words.mid(2)) {
        if (word == "[" || word == "]")
            fields = word == "[" ? &step.context : &step.fields;
        else if (word.contains('='))
            fields->emplace_back(word.section('=', 0, 0).toUtf8(), scriptValue(word.section('=', 1)));
        else if (step.what.isEmpty())
            step.what = word.toUtf8();
        else if (step.operand.isEmpty())
            step.operand = word;
        else
            qFatal("Too many words in the step \"%s\"", qPrintable(words.join(' ')));
    }
    if (!hasCpu || step.what.isEmpty())
        qFatal("The step \"%s\" is not TIME CPU WHAT", qPrintable(words.join(' ')));
    return step;
}

} // namespace

Duration parseScriptTime(const QString& word, Duration unit)
{
    static const QRegularExpression form(R"(^(-?\d+)(ns|us|ms|s)?$)");
    const std::map<QString, Duration> units{{"", unit}, {"ns", 1ns}, {"us", 1us}, {"ms", 1ms}, {"s", 1s}};
    const QRegularExpressionMatch match = form.match(word);
    if (!match.hasMatch())
        qFatal("\"%s\" is no time", qPrintable(word));
    return match.captured(1).toLongLong() * units.at(match.captured(2));
}

std::vector<ScriptPart> parseScript(const QString& script, Duration unit)
{
    std::vector<ScriptPart> parts(1);
    for (const QStringList& words : wordsOfSteps(script)) {
        if (words.size() == 2 && (words[0] == "kernel" || words[0] == "user"))
            parts.push_back({.host = words[1].toUtf8(), .isUserSpace = words[0] == "user"});
        else
            parts.back().steps.push_back(scriptStep(words, unit));
    }
    if (parts.size() > 1 && parts.front().steps.empty())
        parts.erase(parts.begin());
    for (ScriptPart& part : parts)
        std::ranges::stable_sort(part.steps, {}, &ScriptStep::time);
    return parts;
}

} // namespace stallview::test
