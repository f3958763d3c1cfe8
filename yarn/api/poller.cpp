#include "yarn/api/poller.h"

using namespace std::chrono_literals;

namespace gpuperch::yarn {

Poller::Poller(std::chrono::seconds pause, Round round, QObject *parent)
    : QObject(parent), m_usualPause(pause), m_pause(pause)
{
    m_timer.setSingleShot(true);
    m_timer.callOnTimeout([this, round = std::move(round)] {
        m_isHurried = false;
        round([this](bool hasSucceeded) {
            m_pause = hasSucceeded ? m_usualPause : std::min(2 * m_pause, 60s);
            m_timer.start(m_isHurried ? 0s : m_pause);
        });
    });
    m_timer.start(0);
}

void Poller::pollSoon()
{
    m_isHurried = true;
    if (m_timer.isActive())
        m_timer.start(0);
}

} // namespace gpuperch::yarn
