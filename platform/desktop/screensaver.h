#pragma once

class QObject;
class QString;

namespace gpuperch {

/// Asks the desktop not to blank or lock the screen for as long as `owner` lives. A desktop need not comply.
void keepScreenAwake(QObject *owner, const QString &reason);

} // namespace gpuperch
