#include "core/jvm/region_kinds.h"

namespace stallview::jvm {

RegionKind regionKindOf(const QString& name)
{
    using enum RegionKind;
    // Shenandoah joins words, as in "Humongous Start, Pinned". The first that the name holds counts.
    static constexpr std::pair<QStringView, RegionKind> words[]{{u"Uncommitted", Uncommitted},
                                                                {u"Free", Free},
                                                                {u"Empty", Free},
                                                                {u"Eden", Eden},
                                                                {u"Survivor", Survivor},
                                                                {u"Old", Old},
                                                                {u"Regular", Old},
                                                                {u"Pinned", Pinned},
                                                                {u"Continu", HumongousRest},
                                                                {u"Humongous", HumongousStart},
                                                                {u"OpenArchive", OpenArchive},
                                                                {u"Archive", Archive},
                                                                {u"Collection Set", CollectionSet},
                                                                {u"Trash", Trash}};
    for (const auto& entry : words) {
        if (name.contains(entry.first))
            return entry.second;
    }
    return Other;
}

} // namespace stallview::jvm
