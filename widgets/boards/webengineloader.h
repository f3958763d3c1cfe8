#pragma once

#include "base/result.h"
#include "widgets/boards/webpage.h"

namespace gpuperch {

/// Returns the browser engine, which the first call loads. It is a plugin because it and the OpenGL driver that it
/// needs take a third of the window's memory and half of its start, and many windows never show a web page.
[[nodiscard]] Result<WebEngine *> loadWebEngine();
/// Returns false if gpuperch was built or packaged without the engine.
[[nodiscard]] bool hasWebEngine();

} // namespace gpuperch
