#pragma once

#include <QByteArray>

#include <vterm_keycodes.h>

#include <optional>

class QKeyEvent;

namespace gpuperch {

/// A key such as an arrow, whose bytes depend on the terminal's modes.
struct ModalKey
{
    VTermKey key = VTERM_KEY_NONE;
    VTermModifier modifiers = VTERM_MOD_NONE;
};

[[nodiscard]] std::optional<ModalKey> modalKeyOf(const QKeyEvent &event);

/// Returns what xterm sends for a key that is not a ModalKey, which may be nothing. libvterm would encode some, such as
/// Shift+Space and Ctrl+J, in a way that shells do not know.
[[nodiscard]] QByteArray bytesOfKey(const QKeyEvent &event);

} // namespace gpuperch
