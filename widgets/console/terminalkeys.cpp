#include "widgets/console/terminalkeys.h"

#include <QHash>
#include <QKeyEvent>

namespace gpuperch {
namespace {

QByteArray bytesWithoutAlt(const QKeyEvent &event)
{
    const int key = event.key();
    const bool hasControl = event.modifiers().testFlag(Qt::ControlModifier);
    switch (key) {
    case Qt::Key_Return:
    case Qt::Key_Enter:
        return "\r";
    case Qt::Key_Tab:
        return "\t";
    case Qt::Key_Backtab:
        return "\x1b[Z";
    case Qt::Key_Escape:
        return "\x1b";
    case Qt::Key_Backspace:
        return hasControl ? "\b" : "\x7f";
    default:
        break;
    }
    if (hasControl && (key == Qt::Key_Space || (key >= Qt::Key_At && key <= Qt::Key_Underscore)))
        return {1, static_cast<char>(key & 0x1f)};
    if (hasControl && (key == Qt::Key_Slash || key == Qt::Key_Minus))
        return "\x1f";
    return event.text().toUtf8();
}

} // namespace

std::optional<ModalKey> modalKeyOf(const QKeyEvent &event)
{
    static const QHash<int, VTermKey> keys{
        {Qt::Key_Up, VTERM_KEY_UP},         {Qt::Key_Down, VTERM_KEY_DOWN},
        {Qt::Key_Left, VTERM_KEY_LEFT},     {Qt::Key_Right, VTERM_KEY_RIGHT},
        {Qt::Key_Insert, VTERM_KEY_INS},    {Qt::Key_Delete, VTERM_KEY_DEL},
        {Qt::Key_Home, VTERM_KEY_HOME},     {Qt::Key_End, VTERM_KEY_END},
        {Qt::Key_PageUp, VTERM_KEY_PAGEUP}, {Qt::Key_PageDown, VTERM_KEY_PAGEDOWN},
    };
    const bool isFunctionKey = event.key() >= Qt::Key_F1 && event.key() <= Qt::Key_F12;
    const VTermKey key = isFunctionKey ? static_cast<VTermKey>(VTERM_KEY_FUNCTION(event.key() - Qt::Key_F1 + 1))
                                       : keys.value(event.key(), VTERM_KEY_NONE);
    if (key == VTERM_KEY_NONE)
        return std::nullopt;
    const auto bit = [&event](Qt::KeyboardModifier held, int value) { return event.modifiers() & held ? value : 0; };
    return ModalKey{key, static_cast<VTermModifier>(bit(Qt::ShiftModifier, VTERM_MOD_SHIFT)
                                                    | bit(Qt::AltModifier, VTERM_MOD_ALT)
                                                    | bit(Qt::ControlModifier, VTERM_MOD_CTRL))};
}

QByteArray bytesOfKey(const QKeyEvent &event)
{
    QByteArray bytes = bytesWithoutAlt(event);
    if (!bytes.isEmpty() && event.modifiers().testFlag(Qt::AltModifier))
        bytes.prepend('\x1b');
    return bytes;
}

} // namespace gpuperch
