#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

using namespace stallview;

class CompletionTest : public QObject {
    Q_OBJECT

    /// For the last of the words. What bash-completion would find on the disk is "files" or "folders".
    static QString offersFor(const QStringList& words)
    {
        const QString script = R"(
            _init_completion() { words=("${COMP_WORDS[@]}") cword=$COMP_CWORD cur=${words[-1]} prev=${words[-2]}; }
            _filedir() { [[ $1 == -d ]] && COMPREPLY+=(folders) || COMPREPLY+=(files); }
            source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _stallview "$1"; echo "${COMPREPLY[*]}")";
        const QStringList start{"-c", script, test::sourcePath("packaging/stallview.bash"), test::stallviewProgram()};
        return test::runProgram("bash", start + words).out.trimmed();
    }

private slots:
    void offersCommandsOptionsValuesAndPaths()
    {
        QCOMPARE(offersFor({"pau"}), "files pauses");
        QCOMPARE(offersFor({"io", "--so"}), "--sort");
        QCOMPARE(offersFor({"io", "--sort", ""}), "bytes waited");
        QCOMPARE(offersFor({"io", "--tid", ""}), "");
        QCOMPARE(offersFor({"cut", "-o", ""}), "folders");
        QCOMPARE(offersFor({"stacks", "--symbols", ""}), "folders");
        QCOMPARE(offersFor({"--compare", ""}), "files");
    }
};

STALLVIEW_TEST(CompletionTest)
#include "completion_test.moc"
