// Moves a picture within its canvas, by dragging, scrolling and zooming.

const ZOOM = { least: 0.05, most: 3, step: 1.3 };
const DRAG_START = 4; // pixels; a shorter move is still a click

// A drag pans wherever it starts, and the click that ends it follows no link.
function panOnDrag(canvas) {
  let isDrag = false;
  const onpointerdown = (press) => {
    isDrag = false;
    const isOnBar =
      press.target === canvas &&
      (press.offsetX >= canvas.clientWidth || press.offsetY >= canvas.clientHeight);
    if (press.button !== 0 || press.pointerType === "touch" || isOnBar) return;
    const { scrollLeft, scrollTop } = canvas;
    const move = (event) => {
      const [across, down] = [event.clientX - press.clientX, event.clientY - press.clientY];
      isDrag ||= Math.hypot(across, down) >= DRAG_START;
      if (isDrag) canvas.scrollTo(scrollLeft - across, scrollTop - down);
    };
    const drag = new AbortController();
    addEventListener("pointermove", move, { signal: drag.signal });
    for (const type of ["pointerup", "pointercancel"])
      addEventListener(type, () => drag.abort(), { signal: drag.signal });
  };
  // A click by the keyboard has no detail.
  const onclick = (event) => isDrag && event.detail && event.preventDefault();
  fill(canvas, { onpointerdown, onclick, ondragstart: (event) => event.preventDefault() }, []);
}

// `frame` is the picture's viewBox, as {x, y, width, height}. Points are in its units, and spots
// are pixels from the canvas's corner.
function makeCamera(canvas, picture, frame) {
  const middle = () => ({ x: canvas.clientWidth / 2, y: canvas.clientHeight / 2 });
  const camera = {
    zoom: 1,

    pointAt(spot = middle()) {
      const [outer, inner] = [canvas, picture].map((element) => element.getBoundingClientRect());
      return {
        x: frame.x + (outer.left + spot.x - inner.left) / camera.zoom,
        y: frame.y + (outer.top + spot.y - inner.top) / camera.zoom,
      };
    },

    // Puts a point at a spot, or as near as the edges allow.
    look(zoom, point, spot) {
      camera.zoom = Math.min(
        Math.max(zoom, Math.min(ZOOM.least, camera.fitting(frame))),
        ZOOM.most,
      );
      fill(picture, { width: frame.width * camera.zoom, height: frame.height * camera.zoom }, []);
      const { x, y } = spot ?? middle();
      canvas.scrollTo((point.x - frame.x) * camera.zoom - x, (point.y - frame.y) * camera.zoom - y);
    },

    zoomBy: (factor, spot) => camera.look(camera.zoom * factor, camera.pointAt(spot), spot),

    fitting: ({ width, height }) =>
      Math.min(1, (canvas.offsetWidth - 16) / width, (canvas.offsetHeight - 16) / height),
  };
  panOnDrag(canvas);
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    const { left, top } = canvas.getBoundingClientRect();
    camera.zoomBy(event.deltaY < 0 ? 1.1 : 1 / 1.1, {
      x: event.clientX - left,
      y: event.clientY - top,
    });
  });
  return camera;
}
