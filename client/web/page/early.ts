// A plain script that runs before the form shows, so that a press is kept for the modules that are still loading.
// It needs no `submit`, which a sandboxed frame may not have.
{
  const wish = (seat: string) => {
    document.body.dataset.wish = seat;
    dispatchEvent(new Event('wish'));
  };
  addEventListener('submit', event => event.preventDefault());
  addEventListener('click', ({target}) => {
    const seat = (target as HTMLElement).dataset?.seat;
    if (seat) wish(seat);
  });
  addEventListener('keydown', event => {
    if (event.key !== 'Enter' || event.isComposing || !(event.target as Element).matches?.('#fields input')) return;
    event.preventDefault();
    wish('player');
  });
}
