#include "models/feeds/scalarreader.h"

namespace gpuperch {

void ScalarReader::read(Done done)
{
    m_steps = std::make_unique<Steps>();
    m_reading = {};
    plan(*m_steps, m_reading);
    m_steps->run([this, done = std::move(done)](const Result<void> &outcome) {
        m_steps.release()->deleteLater();
        if (!outcome)
            m_reading.error = outcome.error();
        Done{done}(std::exchange(m_reading, {}));
    });
}

void ScalarReader::cancel()
{
    m_steps.reset();
}

} // namespace gpuperch
