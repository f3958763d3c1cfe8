#pragma once

#include <QLayout>

namespace gpuperch {

class Draft;

/// Creates the editors of the draft's volume `index`. Which of them are shown depends on its kind.
[[nodiscard]] QLayout *volumeEditor(Draft &draft, qsizetype index);

} // namespace gpuperch
