#pragma once

#include "core/analysis/explanation.h"
#include "ui/panels/parts/sentence_list.h"
#include "ui/panels/parts/share_table.h"

// What the window and a report tell of an explanation.

namespace stallview::ui {

/// The largest first.
ShareBar barOfCauses(const analysis::Explanation& explanation);
std::vector<SentenceList::Item> itemsOfChain(const Trace& trace, const analysis::Explanation& explanation);
/// Of each link that has one, with the innermost frame first.
QString stacksOfChain(const Trace& trace, const analysis::Explanation& explanation);

/// "Disk  ·  2 times  ·  981 ms lost".
QString figuresOfFinding(const analysis::Finding& finding);
/// With the finding's advice, and a sentence that says so if there are other cases.
analysis::Explanation worstCaseOf(const analysis::Finding& finding);

} // namespace stallview::ui
