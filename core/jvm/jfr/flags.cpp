#include "core/jvm/jfr/events.h"
#include "core/jvm/jfr/numbers.h"

#include <QRegularExpression>
#include <QtEndian>

namespace stallview::jvm {

void JfrEvents::readFlag()
{
    constexpr std::size_t mostFlags = 10'000;
    static const QRegularExpression identifier(R"(\A[A-Za-z]\w{0,99}\z)");
    JvmSettings& settings = m_recording.jvm.settings;
    const QString name = m_chunk->text(m_event, "name");
    const std::optional<std::size_t> index = m_event.find("value");
    if (!index || !name.contains(identifier) || settings.byName.size() >= mostFlags)
        return;
    const JfrField& declared = m_event.type->fields[*index];
    const FileBytes bytes = m_event.fields[*index];
    const JfrType::Storage storage = declared.type->storage;
    if (declared.isKey)
        return;

    JvmSetting setting;
    if (declared.type->name == "boolean")
        setting.value = jfrIntegerOf(declared, bytes) != 0;
    else if (storage == JfrType::Storage::Varint)
        setting.value = jfrIntegerOf(declared, bytes);
    else if (storage == JfrType::Storage::Double && bytes.size() == sizeof(double))
        setting.value = qFromBigEndian<double>(bytes.data());
    else
        return;
    if (const QString origin = m_chunk->text(m_event, "origin"); !origin.isEmpty()) {
        const bool isJvms = origin == u"Default" || origin == u"Ergonomic" || origin == u"Internal";
        setting.origin = isJvms ? JvmSetting::Origin::Jvm : JvmSetting::Origin::User;
    }
    settings.extent = JvmSettings::Extent::All;
    settings.byName.try_emplace(name, setting);
}

} // namespace stallview::jvm
