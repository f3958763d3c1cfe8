#include "models/storage/windowslot.h"

#include "models/storage/userdata.h"

#include <QDir>

namespace gpuperch {

WindowSlot::WindowSlot()
{
    const QDir folder(userCacheFolder() + "/windows"_L1);
    folder.mkpath(u"."_s);
    for (;; ++m_number) {
        m_lock = std::make_unique<QLockFile>(folder.filePath(QString::number(m_number) + ".lock"_L1));
        // A lock is stale only once its process has ended, however old it is.
        m_lock->setStaleLockTime(0);
        // Where no lock can be made at all, the window still gets its tabs.
        if (m_lock->tryLock() || m_lock->error() != QLockFile::LockFailedError)
            return;
    }
}

} // namespace gpuperch
