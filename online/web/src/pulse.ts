// A worker that beats 60 times a second. A hidden tab gets no pictures and few timers, but a worker's timers run on.

setInterval(() => postMessage(0), 1000 / 60);
