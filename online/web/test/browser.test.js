// One browser runs them all, in turn.

import './offline.js';
import './errors.js';
import './rooms.js';
