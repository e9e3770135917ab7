#pragma once

#include "tests/support/ctf_writer.h"

namespace stallview::test {

/// One step of a script, as kernel_script.h describes it, with its shorthands not yet spelled out.
struct ScriptStep {
    Duration time{};
    int cpu = 0;
    CtfWriter::Fields context;
    QByteArray what;
    /// What follows a shorthand, such as "5@0".
    QString operand;
    CtfWriter::Fields fields;
};

/// The steps that go into one trace.
struct ScriptPart {
    /// Empty for the steps before the first heading.
    QByteArray host;
    bool isUserSpace = false;
    /// In time order.
    std::vector<ScriptStep> steps;
};

/// `unit` is that of the times which name none. Ends the program at a step that it cannot read.
std::vector<ScriptPart> parseScript(const QString& script, Duration unit);
Duration parseScriptTime(const QString& word, Duration unit);

} // namespace stallview::test
