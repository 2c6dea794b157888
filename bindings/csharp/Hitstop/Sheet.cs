namespace Hitstop
{
    /// <summary>Everything on one actor. A match has one, which it fills again for the next.</summary>
    public sealed class Sheet
    {
        internal Sheet() { }

        /// <summary>Its attributes, in id order.</summary>
        public RecordList<AttributeValue> Attributes { get; } = new();

        /// <summary>The exact tags that it holds.</summary>
        public RecordList<TagCount> Tags { get; } = new();

        /// <summary>Its effects, oldest first.</summary>
        public RecordList<ActiveEffect> Effects { get; } = new();

        /// <summary>Its abilities, with their cooldowns.</summary>
        public RecordList<GrantedAbility> Abilities { get; } = new();

        internal unsafe void Fill(in Native.Sheet sheet)
        {
            Attributes.Fill(sheet.Attributes, sheet.AttributeCount);
            Tags.Fill(sheet.Tags, sheet.TagCount);
            Effects.Fill(sheet.Effects, sheet.EffectCount);
            Abilities.Fill(sheet.Abilities, sheet.AbilityCount);
        }
    }
}
