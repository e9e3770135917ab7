#pragma once

#include "app/command.h"
#include "core/report/jvm_rows.h"

namespace stallview::app {

/// --rows, with one of the kinds, and --jvm.
QList<QCommandLineOption> jvmOptions(const QStringList& rowKinds);
QString misusedJvmOptions(const QCommandLineParser& arguments, const QStringList& rowKinds);

/// Calls `print` with the JVMs that are asked about, or says that there are none.
ExitStatus withJvms(const Invocation& call, const std::function<void(std::span<const analysis::JvmScope>)>& print);
void printJvmRows(const Invocation& call, const report::JvmRows& rows, std::span<const analysis::JvmScope> scopes);

} // namespace stallview::app
